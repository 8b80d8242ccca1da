// Calls a kernel for the driver, which cannot pass Arguments by value without knowing its type.
// Compiled after the program's source.

extern "C" __global__ void simt_enter(void (*kernel)(Arguments), const Arguments *arguments) {
  kernel(*arguments);
}
