#include "kernels/user/build_copy.h"

#include "kernels/user/assembly.h"

#include <stdlib.h>

typedef struct BuildCopy {
  Assembled assembled; /* First, so that the UserBuild's context points to the whole copy. */
  Recipe recipe;
} BuildCopy;

static void free_copy(BuildCopy *copy) {
  assembled_free(&copy->assembled);
  recipe_free(&copy->recipe);
  free(copy);
}

const UserBuild *build_copy(const UserBuild *user) {
  BuildCopy *copy = calloc(1, sizeof *copy);
  if (!copy) return NULL;
  Error *error = recipe_copy(((const Assembled *)user->context)->recipe, &copy->recipe);
  if (!error) error = recipe_assemble(&copy->recipe, &copy->assembled);
  if (error) {
    error_free(error);
    free_copy(copy);
    return NULL;
  }
  copy->assembled.user.builder = user->builder;
  copy->assembled.user.release = build_release;
  return &copy->assembled.user;
}

void build_release(const UserBuild *copy) { free_copy((BuildCopy *)copy->context); }
