/* The DLPack functions of gpush.h, as a host uses them. */
#include "bindings/embed/dlpack.h"
#include "tests/embed/fixture.h"

static void count_deletion(DLManagedTensorVersioned *tensor) {
  ((Fixture *)tensor->manager_ctx)->releases++;
}

/* Items 10 to 29 of the host's memory, as 4 rows of 5. */
static DLManagedTensorVersioned tensor_of(Fixture *f) {
  static int64_t shape[] = {4, 5};
  int gpu = 0;
  OK(gpush_get_device(f->L, &gpu, NULL));
  DLDevice device = {gpu < 0 ? DLPACK_CPU : DLPACK_CUDA, gpu < 0 ? 0 : gpu};
  return (DLManagedTensorVersioned){
      .major = DLPACK_MAJOR,
      .manager_ctx = f,
      .deleter = count_deletion,
      .dl_tensor = {f->memory, device, 2, {0, 32, 1}, shape, NULL, 40}};
}

static void a_tensor_is_deleted_once_lua_is_done_with_it(void **state) {
  Fixture *f = *state;
  DLManagedTensorVersioned tensor = tensor_of(f);
  OK(gpush_push_dlpack(f->L, &tensor));
  lua_setglobal(f->L, "x");
  RUN(f->L, "assert(x.type == 'i32' and #x == 20); x = x:slice(19); collectgarbage()");
  assert_int_equal(evaluate(f->L, "return x[0]"), 29);
  assert_int_equal(f->releases, 0);
  RUN(f->L, "x = nil; collectgarbage(); collectgarbage()");
  assert_int_equal(f->releases, 1);
}

static void a_bad_tensor_is_refused_and_not_deleted(void **state) {
  Fixture *f = *state;
  DLManagedTensorVersioned good = tensor_of(f), bad[] = {good, good, good, good, good, good};
  bad[0].dl_tensor.device = (DLDevice){DLPACK_CUDA, 99};
  bad[1].dl_tensor.dtype = (DLDataType){10, 8, 1};
  bad[2].dl_tensor.dtype.lanes = 4;
  bad[3].dl_tensor.strides = (int64_t[]){1, 4};
  bad[4].dl_tensor.shape = (int64_t[]){INT64_MAX, 2};
  bad[5].major = 2;
  const char *texts[] = {"is on GPU 99, and gpush runs on",
                         "floats of 8 bits",
                         "4 lanes",
                         "strided",
                         "shape is invalid",
                         "DLPack 2"};
  for (int i = 0; i < 6; i++) fails(f->L, gpush_push_dlpack(f->L, &bad[i]), texts[i]);
  fails(f->L, gpush_push_dlpack(f->L, NULL), "null");
  RUN(f->L, "collectgarbage()");
  assert_int_equal(f->releases, 0);
}

/* No item is read, since most of these tensors claim more memory than there is. */
static void is_taken_or_refused(lua_State *L, DLManagedTensorVersioned *tensor) {
  tensor->deleter = NULL;
  int status = gpush_push_dlpack(L, tensor);
  if (status != LUA_OK) {
    fails(L, status, "gpush_push_dlpack: ");
    return;
  }
  lua_setglobal(L, "x");
  const DLTensor *given = &tensor->dl_tensor;
  uint64_t bits = given->dtype.bits;
  for (int axis = 0; axis < given->ndim; axis++) bits *= (uint64_t)given->shape[axis];
  assert_int_equal(8 * (uint64_t)evaluate(L, "local bytes = x.bytes; x:free(); return bytes"),
                   bits);
}

static void any_type_or_shape_gives_its_bytes_or_an_error(void **state) {
  static const int64_t odd[] = {0, 1, 3, -1, INT64_C(1) << 31, INT64_C(1) << 61, INT64_MIN};
  enum { ODD = sizeof odd / sizeof *odd, CODES = 20 };
  Fixture *f = *state;
  DLManagedTensorVersioned tensor = tensor_of(f);
  for (int i = 0; i < CODES * 64; i++) {
    tensor.dl_tensor.dtype = (DLDataType){(uint8_t)(i % CODES), (uint8_t)(i / CODES * 4), 1};
    is_taken_or_refused(f->L, &tensor);
  }
  for (int i = 0; i < ODD * ODD * ODD * 4; i++) {
    int64_t shape[] = {odd[i % ODD], odd[i / ODD % ODD]}, strides[] = {odd[i / ODD / ODD % ODD], 1};
    tensor = tensor_of(f);
    tensor.dl_tensor.ndim = i / (ODD * ODD * ODD) - 1;
    tensor.dl_tensor.shape = shape;
    tensor.dl_tensor.strides = strides;
    is_taken_or_refused(f->L, &tensor);
  }
}

static void a_tensor_keeps_its_buffers_memory(void **state) {
  Fixture *f = *state;
  DLManagedTensorVersioned *tensor = NULL, *late = NULL;
  RUN(f->L, "x = gpu.buffer('bf16', {1, 2, 3}); gpu.sync(); return x:slice(1)");
  OK(gpush_get_dlpack(f->L, -1, &tensor));
  OK(gpush_get_dlpack(f->L, -1, NULL));
  RUN(f->L, "x:free(); collectgarbage()");
  fails(f->L, gpush_get_dlpack(f->L, -1, &late), "has been freed");
  OK(gpush_push_dlpack(f->owner, tensor));
  lua_setglobal(f->owner, "y");
  OK(gpush_sync(f->L));
  assert_int_equal(evaluate(f->L, "return gpu.memory().used"), 6);
  RUN(f->owner, "assert(y.type == 'bf16' and #y == 2 and y[1] == 3); y:free()");
  OK(gpush_sync(f->L));
  assert_int_equal(evaluate(f->L, "return gpu.memory().used"), 0);
}

static void a_tensor_keeps_a_loan_until_the_state_closes(void **state) {
  Fixture *f = *state;
  DLManagedTensorVersioned lent = tensor_of(f), *tensor = NULL;
  OK(gpush_push_dlpack(f->L, &lent));
  OK(gpush_get_dlpack(f->L, -1, &tensor));
  fails(f->L, gpush_end_buffer(f->L, -1), "still using the buffer");
  lua_close(f->L);
  f->L = NULL;
  assert_int_equal(f->releases, 1);
  tensor->deleter(tensor);
}

static void collecting_a_loan_is_no_wait_of_timed_work(void **state) {
  Fixture *f = *state;
  DLManagedTensorVersioned tensor = tensor_of(f);
  if (tensor.dl_tensor.device.device_type == DLPACK_CPU) skip();
  OK(gpush_push_dlpack(f->L, &tensor));
  lua_setglobal(f->L, "x");
  RUN(f->L, "local y, runs = gpu.buffer('i32', 4), 0 "
            "local function work() runs = runs + 1; y:fill(1) "
            "  if runs == 4 then x = nil; collectgarbage() end end "
            "local mode = gpu.timeit(work, {timeout = 0.01}).mode "
            "assert(mode == 'gated' and not x, mode); collectgarbage()");
  assert_int_equal(f->releases, 1);
}

int main(void) {
  const struct CMUnitTest cases[] = {
      CASE(a_tensor_is_deleted_once_lua_is_done_with_it),
      CASE(a_bad_tensor_is_refused_and_not_deleted),
      CASE(any_type_or_shape_gives_its_bytes_or_an_error),
      CASE(a_tensor_keeps_its_buffers_memory),
      CASE(a_tensor_keeps_a_loan_until_the_state_closes),
      CASE(collecting_a_loan_is_no_wait_of_timed_work),
  };
  return cmocka_run_group_tests(cases, NULL, NULL);
}
