// The host API of cuRAND and hipRAND.

#include "Runtime/Adapter/Random.h"

#ifdef RAND
namespace gpuport::adapter {

using RandomStatus = RAND(Status_t);
using Generator = RAND(Generator_t);

namespace {

template <typename... Parameters>
RandomStatus randomCall(Status (*Function)(Parameters...),
                        std::type_identity_t<Parameters>... Arguments) {
  ApiCall Call;
  if (failed(stickyError()))
    return RAND_CONSTANT(STATUS_PREEXISTING_FAILURE);
  switch (Function(Arguments...)) {
  case Status::Success:
    return RAND_CONSTANT(STATUS_SUCCESS);
  case Status::InvalidHandle:
    return RAND_CONSTANT(STATUS_NOT_INITIALIZED);
  case Status::InvalidValue:
    return RAND_CONSTANT(STATUS_LENGTH_NOT_MULTIPLE);
  default:
    return RAND_CONSTANT(STATUS_LAUNCH_FAILURE);
  }
}

const RandomAlgorithm &algorithm(RAND(RngType_t) Type) {
  switch (Type) {
  case RAND_CONSTANT(RNG_PSEUDO_DEFAULT):
  case RAND_CONSTANT(RNG_PSEUDO_XORWOW):
    return Xorwow;
  case RAND_CONSTANT(RNG_PSEUDO_MRG32K3A):
    return Mrg32k3a;
  case RAND_CONSTANT(RNG_PSEUDO_PHILOX4_32_10):
    return Philox;
  default:
    unsupported("random number generator type", Type);
  }
}

} // namespace

extern "C" {

RandomStatus RAND(CreateGenerator)(Generator *Out, RAND(RngType_t) Type) {
  return randomCall(createGenerator, handle(Out), algorithm(Type), false);
}

RandomStatus RAND(CreateGeneratorHost)(Generator *Out, RAND(RngType_t) Type) {
  return randomCall(createGenerator, handle(Out), algorithm(Type), true);
}

RandomStatus RAND(GetVersion)(int *Version) {
  ApiCall Call;
  give(Version, answer("randomVersion", RAND_CONSTANT(VERSION)));
  return RAND_CONSTANT(STATUS_SUCCESS);
}

RandomStatus RAND(DestroyGenerator)(Generator Which) {
  return randomCall(destroyGenerator, Which);
}

RandomStatus RAND(SetPseudoRandomGeneratorSeed)(Generator Of,
                                                unsigned long long Seed) {
  return randomCall(setGeneratorSeed, Of, Seed);
}

RandomStatus RAND(SetGeneratorOffset)(Generator Of, unsigned long long Offset) {
  return randomCall(setGeneratorOffset, Of, Offset);
}

RandomStatus RAND(SetGeneratorOrdering)(Generator Of, RAND(Ordering_t) Order) {
  if (Order != RAND_CONSTANT(ORDERING_PSEUDO_DEFAULT))
    unsupported("random number ordering", Order);
  return randomCall(checkGenerator, Of);
}

RandomStatus RAND(SetStream)(Generator Of, Stream In) {
  return randomCall(setGeneratorStream, Of, In);
}

// It only does early what the first request would.
RandomStatus RAND(GenerateSeeds)(Generator Of) {
  return randomCall(checkGenerator, Of);
}

RandomStatus RAND(Generate)(Generator G, unsigned *To, size_t Count) {
  return randomCall(generate, G, To, Count, {Distribution::Bits});
}

RandomStatus RAND(GenerateUniform)(Generator G, float *To, size_t Count) {
  return randomCall(generate, G, To, Count, {Distribution::Uniform});
}

RandomStatus RAND(GenerateUniformDouble)(Generator G, double *To,
                                         size_t Count) {
  return randomCall(generate, G, To, Count, {Distribution::Uniform, true});
}

#define DEFINE_NORMALS(Shape)                                                  \
  RandomStatus RAND(Generate##Shape)(Generator G, float *To, size_t Count,     \
                                     float Mean, float Deviation) {            \
    return randomCall(generate, G, To, Count,                                  \
                      {Distribution::Shape, false, Mean, Deviation});          \
  }                                                                            \
  RandomStatus RAND(Generate##Shape##Double)(                                  \
      Generator G, double *To, size_t Count, double Mean, double Deviation) {  \
    return randomCall(generate, G, To, Count,                                  \
                      {Distribution::Shape, true, Mean, Deviation});           \
  }

DEFINE_NORMALS(Normal)
DEFINE_NORMALS(LogNormal)
}

} // namespace gpuport::adapter
#endif
