// An encoded Grant as a step's data. It is passed on unread, so one that is damaged or too new
// costs only its own job, and is reported where the user can be told. NULL stands for none.
#pragma once

#include <stddef.h>

struct blob {
  size_t size;
  char bytes[];
};

// The caller frees these.
struct blob* blob_new(const char* bytes, size_t size);
struct blob* blob_copy(const struct blob* blob);
int blob_unpack(struct blob** blob, void* buffer);

void blob_pack(const struct blob* blob, void* buffer);
