-- The help on the functions that gpush adds to Lua's math.
return {
  title = "Mathematics",
  page = "device-functions.md",

  {
    "gpu.erf(value: number) -> number",
    "gpu.log1p(value: number) -> number",
    "gpu.expm1(value: number) -> number",
    "gpu.rsqrt(value: number) -> number",
    title = "Functions of floats",
    text = [[In Lua and in device functions: the error function; `log(1 + value)` and
      `exp(value) - 1`, both accurate near zero; and `1 / sqrt(value)`.]],
    example = [[
      print(gpu.erf(0), gpu.log1p(1e-20), gpu.expm1(1e-20))   --> 0.0  1e-20  1e-20
      print(gpu.rsqrt(4))                                     --> 0.5]],
  },
  {
    "gpu.fma(a: number, b: number, c: number) -> number",
    text = [[`a * b + c` as a float, rounded only once, in Lua and in device functions. No other
      multiply-add is fused.]],
    example = [[
      print(0.1 * 10 - 1, gpu.fma(0.1, 10, -1) == 2^-54)   --> 0.0  true]],
  },
  {
    "gpu.popcount(value: number) -> integer",
    "gpu.clz(value: number) -> integer",
    title = "Counting bits",
    text = [[The number of set bits, and of leading zeros, in Lua and in device functions. The value
      must be whole, and has 64 bits whatever the item's type, so a negative one has many set.]],
    example = [[
      print(gpu.popcount(-1), gpu.popcount(gpu.u8(-1)))   --> 64  8
      print(gpu.clz(1), gpu.clz(0))                       --> 63  64]],
  },
}
