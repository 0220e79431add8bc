.include "inner.inc"
.macro store_answer where
    stgm \where, ANSWER
.endm
