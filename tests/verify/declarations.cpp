// Compiles only if our declarations of CUDA agree with NVIDIA's cuda.h.
#include <cstddef>
#include <type_traits>

#include "verify/cuda_api.h"

#if __has_include(<cuda.h>)
#include <cuda.h>

namespace ours = fabric::cuda;

// What we pass in the place of each of NVIDIA's types.
template <typename Theirs>
struct Ours {
  using Type =
      std::conditional_t<std::is_enum_v<Theirs> && sizeof(Theirs) == sizeof(int), int, Theirs>;
};
template <typename Theirs>
struct Ours<Theirs*> {
  using Type = typename Ours<Theirs>::Type*;
};
template <typename Result, typename... Arguments>
struct Ours<Result(Arguments...)> {
  using Type = typename Ours<Result>::Type(typename Ours<Arguments>::Type...);
};
#define STANDS_FOR(own, theirs) \
  template <>                   \
  struct Ours<theirs> {         \
    using Type = own;           \
  }
STANDS_FOR(void, void);
STANDS_FOR(const void, const void);
STANDS_FOR(void, CUctx_st);
STANDS_FOR(const ours::Properties, const CUmemAllocationProp);
STANDS_FOR(const ours::Access, const CUmemAccessDesc);

#define SAME_CALL(name) static_assert(std::is_same_v<Ours<decltype(name)>::Type, ours::name>)
SAME_CALL(cuInit);
SAME_CALL(cuGetErrorName);
SAME_CALL(cuDeviceGet);
SAME_CALL(cuDeviceGetAttribute);
SAME_CALL(cuDevicePrimaryCtxRetain);
SAME_CALL(cuCtxSetCurrent);
SAME_CALL(cuCtxSynchronize);
SAME_CALL(cuMemGetAllocationGranularity);
SAME_CALL(cuMemCreate);
SAME_CALL(cuMemAddressReserve);
SAME_CALL(cuMemMap);
SAME_CALL(cuMemSetAccess);
SAME_CALL(cuMemcpyHtoD_v2);
SAME_CALL(cuMemcpyDtoH_v2);
SAME_CALL(cuMemExportToShareableHandle);
SAME_CALL(cuMemImportFromShareableHandle);

static_assert(ours::kNoDevice == CUDA_ERROR_NO_DEVICE);
static_assert(ours::kFabricHandlesSupported == CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED);
static_assert(ours::kPinned == CU_MEM_ALLOCATION_TYPE_PINNED);
static_assert(ours::kFabricHandle == CU_MEM_HANDLE_TYPE_FABRIC);
static_assert(ours::kOnDevice == CU_MEM_LOCATION_TYPE_DEVICE);
static_assert(ours::kReadWrite == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
static_assert(ours::kLeastGranularity == CU_MEM_ALLOC_GRANULARITY_MINIMUM);

static_assert(sizeof(ours::FabricHandle) == sizeof(CUmemFabricHandle));
static_assert(sizeof(ours::Location) == sizeof(CUmemLocation));
static_assert(offsetof(ours::Location, id) == offsetof(CUmemLocation, id));
static_assert(sizeof(ours::Properties) == sizeof(CUmemAllocationProp));
static_assert(offsetof(ours::Properties, handle_types) ==
              offsetof(CUmemAllocationProp, requestedHandleTypes));
static_assert(offsetof(ours::Properties, location) == offsetof(CUmemAllocationProp, location));
static_assert(sizeof(ours::Access) == sizeof(CUmemAccessDesc));
static_assert(offsetof(ours::Access, flags) == offsetof(CUmemAccessDesc, flags));
#elif !defined(__clang_analyzer__)
#error "give the folder of cuda.h with -I"
#endif
