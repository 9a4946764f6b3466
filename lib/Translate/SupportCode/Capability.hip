// The device's capability, for a port whose kernels read __CUDA_ARCH__ as 900.

//@ get_properties_as_sm90
// The kernels take the GPU to have capability 9.0, so the host must too.
inline hipError_t get_properties_as_sm90(hipDeviceProp_t *properties, int device) {
  hipError_t status = hipGetDeviceProperties(properties, device);
  if (status == hipSuccess) {
    properties->major = 9;
    properties->minor = 0;
  }
  return status;
}

//@ get_attribute_as_sm90
// The kernels take the GPU to have capability 9.0, so the host must too.
template <hipError_t (*ask)(int *, hipDeviceAttribute_t, int) = hipDeviceGetAttribute>
hipError_t get_attribute_as_sm90(int *value, hipDeviceAttribute_t what, int device) {
  hipError_t status = ask(value, what, device);
  if (status == hipSuccess && what == hipDeviceAttributeComputeCapabilityMajor)
    *value = 9;
  if (status == hipSuccess && what == hipDeviceAttributeComputeCapabilityMinor)
    *value = 0;
  return status;
}

//@ get_capability_as_sm90
inline hipError_t get_capability_as_sm90(int *major, int *minor, hipDevice_t device) {
  hipError_t status =
      get_attribute_as_sm90(major, hipDeviceAttributeComputeCapabilityMajor, device);
  return status != hipSuccess
             ? status
             : get_attribute_as_sm90(minor, hipDeviceAttributeComputeCapabilityMinor, device);
}

//@ get_kernel_attributes_as_sm90
// The kernels take themselves to be compiled for capability 9.0.
template <typename Kernel>
hipError_t get_kernel_attributes_as_sm90(hipFuncAttributes *attributes, Kernel kernel) {
  hipError_t status = hipFuncGetAttributes(attributes, (const void *)kernel);
  if (status == hipSuccess)
    attributes->ptxVersion = attributes->binaryVersion = 90;
  return status;
}
