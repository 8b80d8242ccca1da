/* The builds that a cache has given to a pool of threads. Each is known by its shape, so that it is
 * made once however many callers want it, and so that a failure need not be compiled again. */
#pragma once

#include "kernels/jit/digest_table.h"
#include "kernels/jit/pool.h"

typedef struct BackgroundBuild {
  UT_hash_handle hh;
  Digest shape;
  bool is_users;
  PoolItem *item; /* NULL once the build has ended. */
  Error *failure; /* The compiler's error, unless another try could succeed. */
} BackgroundBuild;

/* Initialize it to {0}. */
typedef struct Background {
  BuildPool *pool;         /* NULL unless builds are being taken. */
  BackgroundBuild *builds; /* A uthash table. */
  int64_t added, ended;    /* Builds since the pool was opened. */
} Background;

Error *background_open(Background *background, int jobs);

/* Returns NULL if no such build has been added. */
BackgroundBuild *background_find(const Background *background, Digest shape);

/* Takes over a request that has not run, and the UserBuild that it may have, which must be a copy
 * (see UserBuild.copy). Returns NULL if it can only free them. */
BackgroundBuild *background_add(Background *background, BuildRequest *request);

/* Returns a build whose request has run, or NULL if there is none within `seconds`. The caller uses
 * the request, and then calls background_end with the error that it had. */
BackgroundBuild *background_take(Background *background, double seconds);
void background_end(Background *background, BackgroundBuild *build, Error *error);

/* Cancels the builds that have not ended, and forgets all builds but the failures. */
void background_close(Background *background);

/* Closes the pool, and forgets the failures too. */
void background_free(Background *background);
