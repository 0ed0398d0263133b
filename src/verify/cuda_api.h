// As much of NVIDIA's driver API as `sfabric verify` calls. tests/verify/declarations.cpp compares
// it with cuda.h.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fabric::cuda {

using Result = int;
using Address = unsigned long long;
using Allocation = unsigned long long;

constexpr Result kNoDevice = 100;
constexpr int kFabricHandlesSupported = 128;
constexpr int kPinned = 1;
constexpr int kFabricHandle = 8;
constexpr int kOnDevice = 1;
constexpr int kReadWrite = 3;
constexpr int kLeastGranularity = 0;

struct FabricHandle {
  unsigned char bytes[64];
};

struct Location {
  int type;
  int id;
};

struct Properties {
  int type;
  int handle_types;
  Location location;
  void* windows_only;
  unsigned char flags[8];
};

struct Access {
  Location location;
  int flags;
};

// Each type has the name of its symbol.
using cuInit = Result(unsigned);
using cuGetErrorName = Result(Result, const char**);
using cuDeviceGet = Result(int*, int);
using cuDeviceGetAttribute = Result(int*, int, int);
using cuDevicePrimaryCtxRetain = Result(void**, int);
using cuCtxSetCurrent = Result(void*);
using cuCtxSynchronize = Result();
using cuMemGetAllocationGranularity = Result(size_t*, const Properties*, int);
using cuMemCreate = Result(Allocation*, size_t, const Properties*, unsigned long long);
using cuMemAddressReserve = Result(Address*, size_t, size_t, Address, unsigned long long);
using cuMemMap = Result(Address, size_t, size_t, Allocation, unsigned long long);
using cuMemSetAccess = Result(Address, size_t, const Access*, size_t);
using cuMemcpyHtoD_v2 = Result(Address, const void*, size_t);
using cuMemcpyDtoH_v2 = Result(void*, Address, size_t);
using cuMemExportToShareableHandle = Result(void*, Allocation, int, unsigned long long);
using cuMemImportFromShareableHandle = Result(Allocation*, void*, int);

}  // namespace fabric::cuda
