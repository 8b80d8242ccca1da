#include "kernels/jit/background.h"

#include <stdlib.h>

Error *background_open(Background *background, int jobs) {
  background->added = background->ended = 0;
  return pool_open(jobs, &background->pool);
}

BackgroundBuild *background_find(const Background *background, Digest shape) {
  BackgroundBuild *build = NULL;
  HASH_FIND(hh, background->builds, &shape, sizeof shape, build);
  return build;
}

static void free_request(BuildRequest *request) {
  const UserBuild *user = request->build.user;
  request_free(request);
  if (user) user->release(user);
}

static void free_item(BackgroundBuild *build) {
  if (build->item) free_request(&build->item->request);
  free(build->item);
  build->item = NULL;
}

static void free_build(BackgroundBuild *build) {
  free_item(build);
  error_free(build->failure);
  free(build);
}

BackgroundBuild *background_add(Background *background, BuildRequest *request) {
  BackgroundBuild *build = malloc(sizeof *build);
  PoolItem *item = malloc(sizeof *item);
  if (!build || !item) {
    free(build);
    free(item);
    free_request(request);
    return NULL;
  }
  *item = (PoolItem){.request = *request, .owner = build};
  *build = (BackgroundBuild){
      .shape = request->shape, .is_users = request->build.user != NULL, .item = item};
  HASH_ADD(hh, background->builds, shape, sizeof build->shape, build);
  build->failure = build->hh.tbl ? pool_add(background->pool, item) : error_no_host_memory();
  if (build->failure) {
    if (build->hh.tbl) HASH_DEL(background->builds, build);
    free_build(build);
    return NULL;
  }
  background->added++;
  return build;
}

BackgroundBuild *background_take(Background *background, double seconds) {
  PoolItem *item = pool_take(background->pool, seconds);
  return item ? item->owner : NULL;
}

/* An error of a particular kind is not kept, since it may come from the builds that ran beside this
 * one. */
void background_end(Background *background, BackgroundBuild *build, Error *error) {
  background->ended++;
  free_item(build);
  if (error && error->kind != ERROR_GENERAL)
    error_free(error);
  else
    build->failure = error;
}

static void close_and_forget(Background *background, bool keeps_failures) {
  pool_close(background->pool);
  background->pool = NULL;
  BackgroundBuild *build = background->builds;
  HASH_CLEAR(hh, background->builds); /* The builds stay linked to each other. */
  for (BackgroundBuild *next = NULL; build; build = next) {
    next = build->hh.next;
    bool is_kept = keeps_failures && build->failure;
    if (is_kept) HASH_ADD(hh, background->builds, shape, sizeof build->shape, build);
    if (!is_kept || !build->hh.tbl) free_build(build);
  }
}

void background_close(Background *background) { close_and_forget(background, true); }
void background_free(Background *background) { close_and_forget(background, false); }
