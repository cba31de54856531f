/* Hints for the hot loops. */
#ifndef SEARCHLAB_INLINE_H
#define SEARCHLAB_INLINE_H

/* For functions that are fast only once their constant arguments are folded in. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Keeps two running totals from being put off, which would have the compiler hold every term until the end. */
#define IN_REGISTERS(one, other) __asm__("" : "+r"(one), "+r"(other))

#endif
