// What the source files of the vendors' adapters share.
//
// An adapter defines the functions that a vendor's real headers declare, and
// only spells them: all behaviour is in Runtime/Host. This folder has those
// that differ in nothing but their prefix, and is compiled once for each
// vendor; Cuda/ and Hip/ have the rest. A function that is not modelled is left
// undefined, and a program that calls it stops with its name.

#ifndef GPUPORT_RUNTIME_ADAPTER_ADAPTER_H
#define GPUPORT_RUNTIME_ADAPTER_ADAPTER_H

#ifdef __HIP_PLATFORM_AMD__
#include "Runtime/Hip/Names.h"
#else
#include "Runtime/Cuda/Names.h"
#endif

#include "Runtime/Abi.h"
#include "Runtime/Host/Answers.h"
#include "Runtime/Host/Status.h"

#include <span>
#include <type_traits>

namespace gpuport::adapter {

using namespace rt::host;

using Error = API(Error_t);
using Stream = API(Stream_t);
using Event = API(Event_t);
using Graph = API(Graph_t);
using GraphNode = API(GraphNode_t);
using Executable = API(GraphExec_t);
using CopyKind = API(MemcpyKind);

/// The vendor's code for \p Result. Each vendor's folder defines it.
Error vendorError(Status Result);

/// Runs \p Body as a call that still works once a kernel has failed.
Error query(auto Body) {
  ApiCall Call;
  return vendorError(Call.finish(Body()));
}

/// Runs \p Body as a call that needs a working device.
Error call(auto Body) {
  return query([&] { return failed(stickyError()) ? stickyError() : Body(); });
}

template <typename... Parameters>
Error call(Status (*Function)(Parameters...),
           std::type_identity_t<Parameters>... Arguments) {
  return call([&] { return Function(Arguments...); });
}

/// Runs \p Body, given \p Checked is Success.
Status ifValid(Status Checked, auto Body) {
  return failed(Checked) ? Checked : Body();
}

/// The vendors' handles are pointers to incomplete types.
template <typename T> void **handle(T **Out) {
  return reinterpret_cast<void **>(Out);
}

inline abi::Dim3 shape(dim3 Size) { return {Size.x, Size.y, Size.z}; }

struct ErrorWords {
  int Code;
  const char *Name, *Text;
};

// Each vendor's folder also defines these.

Conventions vendorConventions();
/// Its last entry is for the codes that no other has.
std::span<const ErrorWords> errorTable();
/// Adds what only this vendor reports.
void addVendorProperties(DeviceProperties &Properties);
/// Puts the answers in those fields which Properties.def cannot name.
void answerVendorProperties(DeviceProperties &Properties);

/// The device's own properties. A program is told them through answer().
const DeviceProperties &deviceProperties();

} // namespace gpuport::adapter

#endif
