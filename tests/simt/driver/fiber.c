#include "tests/simt/driver/fiber.h"

#include <stddef.h>

/* The frame that fiber_switch expects on the stack of a fiber that has not yet run. */
typedef struct FirstFrame {
  void *saved_registers[6];
  void (*body)(void);
  void *caller; /* NULL, which ends a backtrace. */
} FirstFrame;

void fiber_prepare(Fiber *fiber, void *stack_end, void (*body)(void)) {
  FirstFrame *frame = (FirstFrame *)stack_end - 1;
  *frame = (FirstFrame){.body = body, .caller = NULL};
  fiber->stack_pointer = frame;
}

/* Saves the registers that the x86-64 calling convention makes a function preserve. */
__asm__(".pushsection .text\n"
        ".globl fiber_switch\n"
        ".hidden fiber_switch\n"
        ".type fiber_switch, @function\n"
        "fiber_switch:\n"
        "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "  mov %rsp, (%rdi)\n"
        "  mov (%rsi), %rsp\n"
        "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "  ret\n"
        ".popsection\n");
