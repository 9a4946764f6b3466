// NVTX on ROCTx, which knows a mark or range by its text alone. Colours, categories, payloads and
// the names of things are accepted and dropped. A domain's name goes in front of the text.

//@ nvtxColorType_t NVTX_COLOR_UNKNOWN NVTX_COLOR_ARGB
enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };

//@ nvtxMessageType_t NVTX_MESSAGE_UNKNOWN NVTX_MESSAGE_TYPE_ASCII NVTX_MESSAGE_TYPE_UNICODE NVTX_MESSAGE_TYPE_REGISTERED
enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
};

//@ nvtxPayloadType_t NVTX_PAYLOAD_UNKNOWN NVTX_PAYLOAD_TYPE_UNSIGNED_INT64 NVTX_PAYLOAD_TYPE_INT64 NVTX_PAYLOAD_TYPE_DOUBLE NVTX_PAYLOAD_TYPE_UNSIGNED_INT32 NVTX_PAYLOAD_TYPE_INT32 NVTX_PAYLOAD_TYPE_FLOAT
enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
};

//@ NVTX_NO_PUSH_POP_TRACKING
constexpr int NVTX_NO_PUSH_POP_TRACKING = -2;

//@ nvtxDomainHandle_t nvtxStringHandle_t
#include <string>
using nvtxDomainHandle_t = const std::string *;
using nvtxStringHandle_t = const std::string *;

//@ nvtxEventAttributes_t nvtxEventAttributes_v2 nvtxMessageValue_t NVTX_EVENT_ATTRIB_STRUCT_SIZE
#include <cstdint>
union nvtxMessageValue_t {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
};
struct nvtxEventAttributes_t {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
};
using nvtxEventAttributes_v2 = nvtxEventAttributes_t;
constexpr uint16_t NVTX_EVENT_ATTRIB_STRUCT_SIZE = sizeof(nvtxEventAttributes_t);

//@ marker_text
#include <cwchar>
#include <string>
inline std::string marker_text(const char *text) { return text ? text : ""; }
inline std::string marker_text(const wchar_t *text) {
  std::string ascii;
  for (; text && *text; ++text)
    ascii += *text < 128 ? char(*text) : '?';
  return ascii;
}

//@ event_text
#include <roctracer/roctx.h>
inline std::string event_text(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event) {
  std::string text = domain ? *domain + ": " : "";
  if (event->messageType == NVTX_MESSAGE_TYPE_ASCII)
    text += marker_text(event->message.ascii);
  else if (event->messageType == NVTX_MESSAGE_TYPE_UNICODE)
    text += marker_text(event->message.unicode);
  else if (event->messageType == NVTX_MESSAGE_TYPE_REGISTERED && event->message.registered)
    text += *event->message.registered;
  return text;
}

//@ kept_text
#include <mutex>
#include <set>
// A copy of the text that lasts as long as the program.
template <typename Char> const std::string *kept_text(const Char *text) {
  static std::mutex lock;
  static auto *texts = new std::set<std::string>;
  std::lock_guard<std::mutex> guard(lock);
  return &*texts->insert(marker_text(text)).first;
}

//@ nvtxDomainMarkEx
inline void nvtxDomainMarkEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event) {
  return roctxMarkA(event_text(domain, event).c_str());
}

//@ nvtxMarkEx
inline void nvtxMarkEx(const nvtxEventAttributes_t *event) {
  return roctxMarkA(event_text(nullptr, event).c_str());
}

//@ nvtxMarkW
#include <roctracer/roctx.h>
inline void nvtxMarkW(const wchar_t *text) { return roctxMarkA(marker_text(text).c_str()); }

//@ nvtxDomainRangePushEx
inline int nvtxDomainRangePushEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event) {
  return roctxRangePushA(event_text(domain, event).c_str());
}

//@ nvtxRangePushEx
inline int nvtxRangePushEx(const nvtxEventAttributes_t *event) {
  return roctxRangePushA(event_text(nullptr, event).c_str());
}

//@ nvtxRangePushW
#include <roctracer/roctx.h>
inline int nvtxRangePushW(const wchar_t *text) {
  return roctxRangePushA(marker_text(text).c_str());
}

//@ nvtxDomainRangeStartEx
inline roctx_range_id_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain,
                                               const nvtxEventAttributes_t *event) {
  return roctxRangeStartA(event_text(domain, event).c_str());
}

//@ nvtxRangeStartEx
inline roctx_range_id_t nvtxRangeStartEx(const nvtxEventAttributes_t *event) {
  return roctxRangeStartA(event_text(nullptr, event).c_str());
}

//@ nvtxRangeStartW
#include <roctracer/roctx.h>
inline roctx_range_id_t nvtxRangeStartW(const wchar_t *text) {
  return roctxRangeStartA(marker_text(text).c_str());
}

//@ nvtxDomainRangePop
#include <roctracer/roctx.h>
inline int nvtxDomainRangePop(nvtxDomainHandle_t) { return roctxRangePop(); }

//@ nvtxDomainRangeEnd
#include <roctracer/roctx.h>
inline void nvtxDomainRangeEnd(nvtxDomainHandle_t, roctx_range_id_t range) {
  roctxRangeStop(range);
}

//@ nvtxDomainDestroy
inline void nvtxDomainDestroy(nvtxDomainHandle_t) {}

//@ nvtxInitialize
inline void nvtxInitialize(const void *) {}

//@ nvtxDomainCreate
inline nvtxDomainHandle_t nvtxDomainCreate(const char *text) { return kept_text(text); }

//@ nvtxDomainCreateA
inline nvtxDomainHandle_t nvtxDomainCreateA(const char *text) { return kept_text(text); }

//@ nvtxDomainCreateW
inline nvtxDomainHandle_t nvtxDomainCreateW(const wchar_t *text) { return kept_text(text); }

//@ nvtxDomainRegisterString
inline nvtxStringHandle_t nvtxDomainRegisterString(nvtxDomainHandle_t, const char *text) {
  return kept_text(text);
}

//@ nvtxDomainRegisterStringA
inline nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t, const char *text) {
  return kept_text(text);
}

//@ nvtxDomainRegisterStringW
inline nvtxStringHandle_t nvtxDomainRegisterStringW(nvtxDomainHandle_t, const wchar_t *text) {
  return kept_text(text);
}

//@ nvtxDomainNameCategory
inline void nvtxDomainNameCategory(nvtxDomainHandle_t, unsigned, const char *) {}

//@ nvtxDomainNameCategoryA
inline void nvtxDomainNameCategoryA(nvtxDomainHandle_t, unsigned, const char *) {}

//@ nvtxDomainNameCategoryW
inline void nvtxDomainNameCategoryW(nvtxDomainHandle_t, unsigned, const wchar_t *) {}

//@ nvtxNameCategory
inline void nvtxNameCategory(unsigned, const char *) {}

//@ nvtxNameCategoryA
inline void nvtxNameCategoryA(unsigned, const char *) {}

//@ nvtxNameCategoryW
inline void nvtxNameCategoryW(unsigned, const wchar_t *) {}

//@ nvtxNameOsThread
inline void nvtxNameOsThread(unsigned, const char *) {}

//@ nvtxNameOsThreadA
inline void nvtxNameOsThreadA(unsigned, const char *) {}

//@ nvtxNameOsThreadW
inline void nvtxNameOsThreadW(unsigned, const wchar_t *) {}

//@ nvtxNameCudaDevice
inline void nvtxNameCudaDevice(int, const char *) {}

//@ nvtxNameCudaDeviceA
inline void nvtxNameCudaDeviceA(int, const char *) {}

//@ nvtxNameCudaDeviceW
inline void nvtxNameCudaDeviceW(int, const wchar_t *) {}

//@ nvtxNameCudaStream
inline void nvtxNameCudaStream(hipStream_t, const char *) {}

//@ nvtxNameCudaStreamA
inline void nvtxNameCudaStreamA(hipStream_t, const char *) {}

//@ nvtxNameCudaStreamW
inline void nvtxNameCudaStreamW(hipStream_t, const wchar_t *) {}

//@ nvtxNameCudaEvent
inline void nvtxNameCudaEvent(hipEvent_t, const char *) {}

//@ nvtxNameCudaEventA
inline void nvtxNameCudaEventA(hipEvent_t, const char *) {}

//@ nvtxNameCudaEventW
inline void nvtxNameCudaEventW(hipEvent_t, const wchar_t *) {}

//@ nvtxNameCuDevice
inline void nvtxNameCuDevice(hipDevice_t, const char *) {}

//@ nvtxNameCuDeviceA
inline void nvtxNameCuDeviceA(hipDevice_t, const char *) {}

//@ nvtxNameCuDeviceW
inline void nvtxNameCuDeviceW(hipDevice_t, const wchar_t *) {}

//@ nvtxNameCuContext
inline void nvtxNameCuContext(hipCtx_t, const char *) {}

//@ nvtxNameCuContextA
inline void nvtxNameCuContextA(hipCtx_t, const char *) {}

//@ nvtxNameCuContextW
inline void nvtxNameCuContextW(hipCtx_t, const wchar_t *) {}

//@ nvtxNameCuStream
inline void nvtxNameCuStream(hipStream_t, const char *) {}

//@ nvtxNameCuStreamA
inline void nvtxNameCuStreamA(hipStream_t, const char *) {}

//@ nvtxNameCuStreamW
inline void nvtxNameCuStreamW(hipStream_t, const wchar_t *) {}

//@ nvtxNameCuEvent
inline void nvtxNameCuEvent(hipEvent_t, const char *) {}

//@ nvtxNameCuEventA
inline void nvtxNameCuEventA(hipEvent_t, const char *) {}

//@ nvtxNameCuEventW
inline void nvtxNameCuEventW(hipEvent_t, const wchar_t *) {}
