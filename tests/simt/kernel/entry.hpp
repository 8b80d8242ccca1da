// Follows a program's source: the driver cannot pass by value a type that it does not know.

extern "C" __global__ void simt_enter(void (*kernel)(Arguments), const Arguments *arguments) {
  kernel(*arguments);
}
