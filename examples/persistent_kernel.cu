// The CUDA of persistent_kernel.lua: `serve` is for gpu.kernel, and `run_clients` for gpu.native.

// A request is a positive number n in `word`, and the reply is -1 - n * n. Since one word holds
// both, no fence is needed. Each mailbox has a cache line to itself.
struct Mailbox {
  volatile int word;
  int padding[31];
};

constexpr int STOP = -1;

__device__ void reply(Mailbox *box, int request) { box->word = -1 - request * request; }

// Each block serves one mailbox. A block exits after some seconds with no request, so that a client
// that dies cannot leave the GPU hanging.
__global__ void serve(Mailbox *boxes) {
  Mailbox *box = boxes + blockIdx.x;
  for (long long heard = clock64(); clock64() - heard < 10'000'000'000;) {
    int word = box->word;
    if (word == STOP) return;
    if (word <= 0) continue;
    reply(box, word);
    heard = clock64();
  }
}

#ifndef __CUDACC_RTC__
#include <chrono>
#include <future>
#include <stdexcept>
#include <vector>

__global__ void serve_once(Mailbox *box) { reply(box, box->word); }

static int ask(Mailbox *box, int request, bool persistent, cudaStream_t stream) {
  using Clock = std::chrono::steady_clock;
  box->word = request;
  if (!persistent) serve_once<<<1, 1, 0, stream>>>(box);
  for (auto limit = Clock::now() + std::chrono::seconds(5); box->word > 0;)
    if (Clock::now() > limit) throw std::runtime_error("the GPU gave no reply");
  return -1 - box->word;
}

// Returns the sum of all replies.
long run_clients(Mailbox *boxes, int threads, int requests, bool persistent, cudaStream_t stream) {
  int device = 0;
  cudaGetDevice(&device);
  std::vector<std::future<long>> clients;
  for (int i = 0; i < threads; i++)
    clients.push_back(std::async(std::launch::async, [=] {
      long sum = 0;
      if (!persistent) cudaSetDevice(device);
      for (int n = 1; n <= requests; n++) sum += ask(boxes + i, n, persistent, stream);
      return sum;
    }));
  long sum = 0;
  for (auto &client : clients) sum += client.get();
  return sum;
}
#endif
