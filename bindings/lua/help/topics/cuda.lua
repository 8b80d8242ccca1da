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
    "kernel:launch(options, ...: Argument)",
    text = [[Queues the kernel and returns. The arguments are checked against its real parameters,
      and converted to their types.]],
    options = {
      {"grid", "Count|Count[]", "Blocks, in up to three dimensions. 0 launches nothing.",
        required = true},
      {"block", "Count|Count[]", "Threads in a block, in up to three dimensions.", required = true},
      {"shared", "Count", [[Bytes of dynamic shared memory, up to the device's limit. No opt-in is
        needed above 48 KiB.]], default = "0"},
      {"stream", "Stream", "A side stream, in place of gpush's own."},
      {"cluster", "Count|Count[]", [[Blocks in a cluster, in up to three dimensions, each of which
        divides the grid's. By default the kernel's `__cluster_dims__`. Needs sm_90.]]},
      {"cooperative", "boolean", [[All blocks run at once, so they may wait for each other. A grid
        that cannot be resident is an error. By default, whether the kernel calls `grid.sync()`.]]},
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
    alias = "Argument",
    type = "Buffer|TensorMap|number|boolean|string|any[]",
    text = [[An argument of a kernel or a native function. A vector or a plain struct is a list of
      its members, a null pointer is `false`, and any value but a pointer may be a string of its
      bytes.]],
  },
  {
    "kernel:occupancy(options) -> number, string, integer",
    text = [[The share of an SM's warps that a launch can keep resident, from 0 to 1; what limits
      it, which is `"warps"`, `"blocks"`, `"registers"` or `"shared memory"`; and the blocks on one
      SM.]],
    options = {
      {"block", "Count|Count[]", "Threads in a block, in up to three dimensions.", required = true},
      {"shared", "Count", "Bytes of dynamic shared memory.", default = "0"},
      {"grid", "Count|Count[]", "Ignored, so that a launch's table can be given."},
    },
    example = [[
      local empty = gpu.kernel("__global__ void empty() {}")
      print(empty:occupancy {block = 128, shared = 40000})]],
  },
  {
    "kernel:symbol(name: string, type: Type) -> Buffer",
    text = [[A buffer over a `__constant__` or `__device__` variable of the kernel's code.
      `gpu.clear_all_caches` frees it.]],
    example = [=[
      local second = gpu.kernel([[
      __constant__ float weights[2];
      __global__ void second(float *x) { *x = weights[1]; }]])
      local x = gpu.buffer("f32", 1)
      gpu.copy({4, 5}, second:symbol("weights", "f32"))
      second:launch({grid = 1, block = 1}, x)
      print(x)   --> f32[1] {5.0}]=],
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
    annotations = {"@overload fun(...: Argument): any"},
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
    "gpu.tensor_map(buffer: Buffer, options) -> TensorMap",
    text = [[A descriptor for the tensor memory accelerator (TMA), to pass as a `CUtensorMap`. Its
      lists have the outermost dimension first, as NumPy's do: `{rows, columns}`. That is the
      reverse of the driver's order, and of a kernel's coordinates. Needs sm_90.]],
    options = {
      {"shape", "Count|Count[]", "The tensor's items, in up to five dimensions.",
        default = "#buffer"},
      {"box", "Count|Count[]", "The items that one copy moves, up to 256 in each dimension.",
        required = true},
      {"strides", "Count|Count[]", [[The items from one index to the next, in each dimension. The
        last is 1. By default the tensor is dense.]]},
      {"swizzle", "Count", "The span of the swizzle in shared memory: 32, 64 or 128 bytes.",
        default = "0"},
      {"l2_promotion", "Count", "The bytes that L2 fetches at a time: 64, 128 or 256.",
        default = "0"},
    },
    example = [[
      local matrix = gpu.buffer("bf16", 256 * 512)
      print(gpu.tensor_map(matrix, {shape = {256, 512}, box = {128, 64}}))]],
  },
  {
    class = "TensorMap",
    metatable = "gpush.tensor_map",
    text = "What `gpu.tensor_map` gives. It keeps its buffer alive.",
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
