// Kernels with the ordinary bugs that checking must catch, and right ones that it must leave alone.
// Each is meant to copy x to out, and is launched with blocks of 256 threads.

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void copy(const int *x, int *out, int n) {
  if (thread_index() < n) out[thread_index()] = x[thread_index()];
}

// Blocks take tiles from a counter, which something must set back to 0 before the next launch.
__device__ void copy_tiles(unsigned *next_tile, const int *x, int *out, int n) {
  __shared__ unsigned tile;
  for (;;) {
    __syncthreads();
    if (threadIdx.x == 0) tile = atomicAdd(next_tile, 1);
    __syncthreads();
    if (tile >= n / 256) return;
    out[tile * 256 + threadIdx.x] = x[tile * 256 + threadIdx.x];
  }
}

__device__ unsigned hidden_counter;

__global__ void by_hidden_counter(const int *x, int *out, int n) {
  copy_tiles(&hidden_counter, x, out, n);
}

__global__ void by_counter(const int *x, int *out, int n, unsigned *counter) {
  copy_tiles(counter, x, out, n);
}

__global__ void spoiling(int *x, int *out, int n) {
  if (thread_index() < n) out[thread_index()] = atomicExch(&x[thread_index()], 0);
}

// An epoch that is kept in too few bits.
__global__ void by_epoch(const int *x, int *out, int n, int epoch) {
  if (thread_index() < n) out[thread_index()] = x[thread_index()] + epoch / 16;
}

__global__ void adding(const int *x, int *out, int n) {
  if (thread_index() < n) atomicAdd(&out[thread_index()], x[thread_index()]);
}

// The items come out in a different order each time.
__global__ void appending(const int *x, int *out, int n, unsigned *counter) {
  if (thread_index() < n) out[atomicAdd(counter, 1)] = x[thread_index()];
}

#ifndef __CUDACC_RTC__
// Launches on a stream of its own. If `joins`, gpush's stream waits for that one, and the reverse.
void on_own_stream(const int *x, int *out, int n, bool joins, cudaStream_t stream) {
  static cudaStream_t own;
  static cudaEvent_t event;
  if (!own) cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking), cudaEventCreate(&event);
  if (joins) cudaEventRecord(event, stream), cudaStreamWaitEvent(own, event);
  copy<<<n / 256, 256, 0, own>>>(x, out, n);
  if (joins) cudaEventRecord(event, own), cudaStreamWaitEvent(stream, event);
}
#endif
