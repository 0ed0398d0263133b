#include "verify/gpu_memory.h"

#include <algorithm>
#include <array>

namespace fabric {

#define CALL_CUDA(name, ...) require(#name, cuda_.function<cuda::name>(#name)(__VA_ARGS__))

constexpr size_t kComparedBytes = 1 << 20;

GpuMemory::GpuMemory() : cuda_("libcuda.so.1") {
  const cuda::Result started = cuda_.function<cuda::cuInit>("cuInit")(0);
  if (started == cuda::kNoDevice) throw Unavailable("CUDA finds no GPU in the job");
  require("cuInit", started);
  CALL_CUDA(cuDeviceGet, &device_, 0);
  int supported = 0;
  CALL_CUDA(cuDeviceGetAttribute, &supported, cuda::kFabricHandlesSupported, device_);
  if (supported == 0) throw Unavailable("the GPU or its driver has no fabric handles");
  void* context = nullptr;
  CALL_CUDA(cuDevicePrimaryCtxRetain, &context, device_);
  CALL_CUDA(cuCtxSetCurrent, context);
}

void GpuMemory::require(const char* name, cuda::Result result) const {
  if (result == 0) return;
  const char* error = nullptr;
  cuda_.function<cuda::cuGetErrorName>("cuGetErrorName")(result, &error);
  throw Error(name + (" gave " + (error != nullptr ? error : std::to_string(result))));
}

cuda::Address GpuMemory::map(cuda::Allocation allocation, size_t size) {
  cuda::Address address = 0;
  const cuda::Access access = {.location = {.type = cuda::kOnDevice, .id = device_},
                               .flags = cuda::kReadWrite};
  CALL_CUDA(cuMemAddressReserve, &address, size, 0, 0, 0);
  CALL_CUDA(cuMemMap, address, size, 0, allocation, 0);
  CALL_CUDA(cuMemSetAccess, address, size, &access, 1);
  return address;
}

Message GpuMemory::export_memory(const std::string& seed) {
  const cuda::Properties properties = {.type = cuda::kPinned,
                                       .handle_types = cuda::kFabricHandle,
                                       .location = {.type = cuda::kOnDevice, .id = device_}};
  size_t grain = 0;
  CALL_CUDA(cuMemGetAllocationGranularity, &grain, &properties, cuda::kLeastGranularity);
  const size_t size = (kComparedBytes + grain - 1) / grain * grain;
  cuda::Allocation allocation = 0;
  CALL_CUDA(cuMemCreate, &allocation, size, &properties, 0);
  const std::string pattern = test_pattern(seed, kComparedBytes);
  CALL_CUDA(cuMemcpyHtoD_v2, map(allocation, size), pattern.data(), pattern.size());
  // The copy may still be on its way.
  CALL_CUDA(cuCtxSynchronize);
  cuda::FabricHandle handle = {};
  CALL_CUDA(cuMemExportToShareableHandle, &handle, allocation, cuda::kFabricHandle, 0);
  return {{"handle", std::to_array(handle.bytes)}, {"size", size}, {"seed", seed}};
}

Message GpuMemory::import_memory(const Message& offer) {
  cuda::FabricHandle handle = {};
  std::ranges::copy(offer.at("handle").get<std::array<unsigned char, sizeof handle>>(),
                    handle.bytes);
  bool imported = false;
  std::string failure;
  try {
    cuda::Allocation allocation = 0;
    CALL_CUDA(cuMemImportFromShareableHandle, &allocation, &handle, cuda::kFabricHandle);
    imported = true;
    std::string bytes(kComparedBytes, '\0');
    CALL_CUDA(cuMemcpyDtoH_v2, bytes.data(), map(allocation, offer.at("size")), bytes.size());
    if (bytes != test_pattern(offer.at("seed"), bytes.size())) failure = "the bytes differ";
  } catch (const Unavailable&) {
    throw;
  } catch (const Error& error) {
    failure = error.what();
  }
  return {{"imported", imported}, {"failure", failure}};
}

#undef CALL_CUDA

}  // namespace fabric
