// NVTX's interfaces for C and C++ become ROCTx's marks and ranges.
// RUN: same-when-ported %s %t
// RUN: FileCheck %s < %t/hip/port.cpp
// CHECK: roctxRangePushA(event_text(

#include <cstdio>
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <nvtx3/nvtx3.hpp>

#define PUSH(Name, Shade)                                                                          \
  {                                                                                                \
    nvtxEventAttributes_t Event = {0};                                                             \
    Event.version = NVTX_VERSION;                                                                  \
    Event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;                                                    \
    Event.colorType = NVTX_COLOR_ARGB;                                                             \
    Event.color = Shade;                                                                           \
    Event.messageType = NVTX_MESSAGE_TYPE_ASCII;                                                   \
    Event.message.ascii = Name;                                                                    \
    nvtxRangePushEx(&Event);                                                                       \
  }

struct Solver {
  static constexpr const char *name = "solver";
};
struct Step {
  static constexpr const char *message = "step";
};
struct Phase {
  static constexpr const char *name = "phase";
  static constexpr unsigned id = 4;
};

void scoped() {
  NVTX3_FUNC_RANGE();
  nvtx3::scoped_range Outer{"outer", nvtx3::rgb{1, 2, 3}, nvtx3::payload{4.5}, nvtx3::category{2}};
  nvtx3::event_attributes Event{nvtx3::registered_string_in<Solver>::get<Step>(), nvtx3::color{0xff00ff00},
                                nvtx3::named_category_in<Solver>::get<Phase>()};
  nvtx3::scoped_range_in<Solver> Inner{Event};
  nvtx3::mark(L"wide");
  nvtx3::end_range(nvtx3::start_range("open"));
  nvtx3::unique_range Owned{"owned"};
  printf("%x %u\n", Event.get()->color, Event.get()->category);
}

int main() {
  PUSH("all", 0xff0000ff);
  nvtxNameOsThread(1, "main");
  nvtxNameCudaStreamA(0, "default");
  nvtxDomainHandle_t Domain = nvtxDomainCreateA("input");
  nvtxEventAttributes_t Event{};
  Event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  Event.message.registered = nvtxDomainRegisterStringA(Domain, "read");
  Event.payloadType = NVTX_PAYLOAD_TYPE_INT64;
  Event.payload.llValue = 7;
  nvtxRangeId_t Range = nvtxDomainRangeStartEx(Domain, &Event);
  nvtxDomainMarkEx(Domain, &Event);
  nvtxDomainRangePushEx(Domain, &Event);
  nvtxMarkW(L"wide");
  scoped();
  nvtxDomainRangePop(Domain);
  nvtxDomainRangeEnd(Domain, Range);
  nvtxDomainDestroy(Domain);
  nvtxRangePop();
  printf("%zu %d\n", sizeof Event, NVTX_VERSION);
}
