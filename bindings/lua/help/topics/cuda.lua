-- The help on users' own kernels, host functions and streams.
return {
  title = "Your own CUDA",
  page = "own-cuda.md",

  {
    "gpu.kernel(source: Source, options?) -> Kernel",
    extends = "BuildOptions",
    text = [[Compiles a `__global__` function, from any source that nvcc builds, or loads it from a
      `.ptx`, `.cubin` or `.fatbin` file. No host code is run. Needs a GPU.]],
    options = {
      {"compiler", '"nvrtc"|"nvcc"', [[By default NVRTC is tried first, and nvcc if the source needs
        it.]]},
      {"parameters", "string[]", [[The parameter types of prebuilt code: `{"const f32*", "f32*",
        "i32"}`. They are checked against the sizes that the driver reports.]]},
    },
    example = [=[
      local scale = gpu.kernel([[
      template <class T> __global__ void scale(T *x, T a) { x[threadIdx.x] *= a; }
      ]], {name = "scale<float>"})
      local x = gpu.buffer("f32", {1, 2, 3})
      scale:launch({grid = 1, block = #x}, x, 2)
      print(x)   --> f32[3] {2.0, 4.0, 6.0}]=],
  },
  {
    class = "Kernel",
    metatable = "gpush.kernel",
    text = "What `gpu.kernel` gives. It prints its parameters.",
    fields = {
      {"registers", "integer", "The registers of one thread."},
      {"local_bytes", "integer", "The local memory of one thread."},
      {"shared", "integer", "A block's static shared memory, in bytes."},
      {"log", "string", "The compiler's warnings and other messages."},
    },
    example = [[
      local empty = gpu.kernel("__global__ void empty() {}", {name = "empty"})
      print(empty, empty.registers)]],
  },
  {
    "kernel:launch(options, ...: Buffer|number|boolean)",
    text = [[Queues the kernel and returns. The arguments are checked against its real parameters,
      and converted to their types.]],
    options = {
      {"grid", "Count|Count[]", "Blocks, in up to three dimensions. 0 launches nothing.",
        required = true},
      {"block", "Count|Count[]", "Threads in a block, in up to three dimensions.", required = true},
      {"shared", "Count", [[Bytes of dynamic shared memory, up to the device's limit. No opt-in is
        needed above 48 KiB.]], default = "0"},
      {"stream", "Stream", "A side stream, in place of gpush's own."},
    },
    example = [=[
      local number = gpu.kernel([[
      __global__ void number(int *x) { x[blockIdx.x] = blockIdx.x; }
      ]], {name = "number"})
      local x = gpu.buffer("i32", 3)
      number:launch({grid = #x, block = 1}, x)
      print(x)   --> i32[3] {0, 1, 2}]=],
  },
  {
    "kernel:ptx() -> string",
    text = "The kernel's PTX.",
    example = [[
      print(gpu.kernel("__global__ void twice(int *x) { *x *= 2; }"):ptx())]],
  },
  {
    "kernel:sass() -> string",
    text = "The kernel's machine code, as the toolkit's `nvdisasm` prints it.",
    example = [[
      print(gpu.kernel("__global__ void twice(int *x) { *x *= 2; }"):sass())]],
  },
  {
    "gpu.native(source: Source, options?) -> Native",
    extends = "BuildOptions",
    text = [[Compiles a host function with nvcc. It may launch kernels and call any library. Needs a
      GPU.]],
    options = {{"links", "string[]", [[Libraries, by name (`"cublas"`) or by path.]]}},
    example = [=[
      local clear = gpu.native([[
      cudaError_t clear(void *x, size_t bytes, cudaStream_t stream) {
        return cudaMemsetAsync(x, 0, bytes, stream);
      }]], {name = "clear"})
      local x = gpu.buffer("i32", {1, 2})
      clear(x, x.bytes)
      print(x)   --> i32[2] {0, 0}]=],
  },
  {
    class = "Native",
    metatable = "gpush.native",
    annotations = {"@overload fun(...: Buffer|number|boolean): any"},
    text = [[What `gpu.native` gives. Call it with the C++ function's arguments. Leave out a last
      `cudaStream_t`, for which gpush passes its stream. If the function returns a number or a
      `bool`, so does the call.]],
  },
  {
    alias = "Source",
    type = "string|{file: string}",
    text = "CUDA C++ as text, or `{file = path}`. The options may stand in that table too.",
  },
  {
    class = "BuildOptions",
    text = "What `gpu.kernel` and `gpu.native` take.",
    options = {
      {"name", "string", [[The function as C++ would name it: `"scan"`, `"ops::saxpy<float, 4>"`. It
        need not be `extern "C"`. A native function must have it, and must not be overloaded. A
        kernel needs it only if there are several; `"k(float *)"` picks an overload.]]},
      {"defines", "table<string, any>", [[Macros for your source and headers: `{UNROLL = 4, T =
        "float"}`. A whole number is written as an integer, and a boolean as 1 or 0.]]},
      {"include", "string[]", [[More folders to search for headers. The source file's folder is
        always searched, or the current folder if the source is text.]]},
      {"options", "string[]", [[Compiler options, such as `"--use_fast_math"`. A path goes in the
        same string as its option: `"-Llib"`.]]},
    },
  },
  {
    "gpu.stream() -> Stream",
    text = [[A side stream, for persistent kernels. A launch on it starts after the work that is
      already queued, and then runs concurrently with gpush's stream. Needs a GPU.]],
    example = [[
      local side = gpu.stream()
      local empty = gpu.kernel("__global__ void empty() {}", {name = "empty"})
      empty:launch {grid = 1, block = 1, stream = side}
      side:sync()]],
  },
  {
    class = "Stream",
    metatable = "gpush.stream",
    text = "What `gpu.stream` gives.",
  },
  {
    "stream:sync()",
    text = "Waits for the stream's kernels. Neither `gpu.sync` nor the timer waits for them.",
    example = [[
      gpu.stream():sync()]],
  },
  {
    "gpu.explain(work: function, options?) -> string",
    text = [[Runs `work`, and returns the generated source of each distinct program that it
      launches, for the back end in use.]],
    options = {
      {"as", '"source"|"ptx"|"sass"', "On a GPU, gives what the compiler makes of that source.",
        default = '"source"'},
      {"whole", "boolean", "Expands the `#include`s, giving the text that the compiler gets.",
        default = "false"},
    },
    example = [[
      local x = gpu.buffer("i32", 10)
      print(gpu.explain(function() x:select("x > 4") end))]],
  },
}
