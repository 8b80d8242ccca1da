/* Cooperative threads (fibers). Unlike swapcontext, a switch makes no system call.
 *
 * AddressSanitizer is not told of the switches, which is sound only because kernels are compiled
 * without its checks of stack variables: nothing on these stacks is ever poisoned. */
#pragma once

typedef struct Fiber {
  void *stack_pointer;
} Fiber;

/* The first switch to `fiber` will call `body`, which must not return. `stack_end` is aligned to
 * 16 bytes. */
void fiber_prepare(Fiber *fiber, void *stack_end, void (*body)(void));

void fiber_switch(Fiber *from, const Fiber *to);
