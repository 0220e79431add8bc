; Leaves in %c a product of 16 x 32 whose row r holds 256r + 120.
.global product_rows, f16[16,16] = iota(0, 1)
.global product_ones, f16[16,32] = 1.0
.tile %l1_rows, mat, f16[16,16]
.tile %l1_ones, mat, f16[16,32]
.tile %a, left, f16[16,16]
.tile %b, right, f16[16,32]
.tile %c, acc, f32[16,32]

.macro multiply
    tload %l1_rows, product_rows
    tload %l1_ones, product_ones
    tmov %a, %l1_rows
    tmov %b, %l1_ones
    tmatmul %c, %a, %b
.endm
