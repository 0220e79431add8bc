// How a C++ header spells an instruction of the machine. These functions have no bodies: the front
// end turns their calls into bytecode.
//
//   __ptovm_do("tadds", tile, tile, __ptovm_real(1.5));      tadds %t, %t, 1.5
//
// An operand must reach `__ptovm_do` directly once everything is inlined: it cannot be kept in
// memory, or be chosen by a condition that is known only at run time. Every string is a literal,
// and holds a word of the assembly language.
#pragma once

/// For the functions of ptovm's headers. What they do is reported at the line that calls them.
#define PTOVM_INLINE __attribute__((always_inline, nodebug)) inline
#define PTOVM_MARKER extern "C" __attribute__((nomerge, nothrow))
/// Makes a function a kernel.
#define PTOVM_KERNEL __attribute__((section("ptovm_kernel"), used))

namespace ptovm_machine {
enum class Operand : long {};
enum class Name : long {};
} // namespace ptovm_machine

/// One instruction: its mnemonic with any modifiers, and then its operands and options. Options may
/// stand anywhere, and `__ptovm_nothing()` is skipped.
PTOVM_MARKER void __ptovm_do(const char *mnemonic, ...);
/// An error at the caller's line, unless the call is never reached once constants are folded.
PTOVM_MARKER void __ptovm_refuse(const char *message);
/// Folded to a constant for each kind of core. Both hold where one core runs both kinds of work.
PTOVM_MARKER bool __ptovm_on_cube();
PTOVM_MARKER bool __ptovm_on_vector();
/// The kernel that makes this call has these cores in each block.
PTOVM_MARKER void __ptovm_cores(long cubeCores, long vectorCores);
/// The kernel that makes this call is Ascend C, even if it has no tensor.
PTOVM_MARKER void __ptovm_ascendc();
/// A read-only register, such as "block".
PTOVM_MARKER long __ptovm_special(const char *name);

PTOVM_MARKER ptovm_machine::Operand __ptovm_int(long value);
PTOVM_MARKER ptovm_machine::Operand __ptovm_real(double value);
PTOVM_MARKER ptovm_machine::Operand __ptovm_text(const char *text);
/// The keyword `none`, which holds the place of an optional operand.
PTOVM_MARKER ptovm_machine::Operand __ptovm_none();
PTOVM_MARKER ptovm_machine::Operand __ptovm_nothing();
/// `[a, b, ...]`, of `long` values.
PTOVM_MARKER ptovm_machine::Operand __ptovm_list(...);
/// `[%address]`.
PTOVM_MARKER ptovm_machine::Operand __ptovm_pointer(const volatile void *address);

/// A register for a result. After its instruction it can be read, or be an operand of another.
PTOVM_MARKER ptovm_machine::Operand __ptovm_out();
PTOVM_MARKER long __ptovm_int_of(ptovm_machine::Operand out);
PTOVM_MARKER double __ptovm_real_of(ptovm_machine::Operand out);

/// `key=value`; with `__ptovm_none()` as the value, the switch `.key`.
PTOVM_MARKER ptovm_machine::Operand __ptovm_option(const char *key, ptovm_machine::Operand value);
/// `key=WORD`, for word number `index` of the space-separated `words`. The word `-` leaves the
/// option out, and `+` sets a switch. An index that is no constant picks the word at run time.
PTOVM_MARKER ptovm_machine::Operand __ptovm_word(const char *key, const char *words, long index);
/// The pipe that is word number `index`, which need not be a constant either.
PTOVM_MARKER ptovm_machine::Operand __ptovm_pipe(const char *words, long index);

/// What the user's code calls the variable that holds `object`. It is zero if there is none.
PTOVM_MARKER ptovm_machine::Name __ptovm_name(const volatile void *object);
/// A text with the name in place of each `@`.
PTOVM_MARKER ptovm_machine::Operand __ptovm_about(ptovm_machine::Name name, const char *text);

/// A handle, which is given this address and valid region before the first instruction that takes
/// it. `compact` and all before `address` are constants, and are the options of `.tile`;
/// `withinRows` and `withinCols` are `rows` and `cols` unless it is a window. `pad` may be "bits",
/// for `padBits`.
PTOVM_MARKER ptovm_machine::Operand __ptovm_tile(ptovm_machine::Name name, const char *buffer,
                                                 const char *element, const char *layout, long rows,
                                                 long cols, long withinRows, long withinCols,
                                                 long fractal, const char *pad, long padBits,
                                                 long address, long validRows, long validCols,
                                                 const char *compact = "null");
/// The tile with a shape that need not be constant.
PTOVM_MARKER ptovm_machine::Operand __ptovm_shaped(ptovm_machine::Operand tile, long rows,
                                                   long cols);
/// `%tile[row, col]`.
PTOVM_MARKER ptovm_machine::Operand __ptovm_cell(ptovm_machine::Operand tile, long row, long col);
/// A view, which is made before the first instruction that takes it. `shape` and `strides` are
/// lists of equal length.
PTOVM_MARKER ptovm_machine::Operand __ptovm_view(ptovm_machine::Name name, const char *element,
                                                 const char *layout, const volatile void *address,
                                                 ptovm_machine::Operand shape,
                                                 ptovm_machine::Operand strides);
