// NVTX's interface for C++, nvtx3.hpp, on the functions of Markers.hip.

//@ nvtx3
namespace nvtx3 {
struct domain {
  struct global {};
  template <typename D = global> static const domain &get() {
    static const domain one{named<D>(0)};
    return one;
  }
  operator nvtxDomainHandle_t() const { return handle; }
  nvtxDomainHandle_t handle;

private:
  template <typename D> static auto named(int) -> decltype(kept_text(D::name)) {
    return kept_text(D::name);
  }
  template <typename> static nvtxDomainHandle_t named(...) { return nullptr; }
};
struct rgb {
  constexpr rgb(uint8_t red, uint8_t green, uint8_t blue) : red(red), green(green), blue(blue) {}
  uint8_t red, green, blue;
};
struct argb : rgb {
  constexpr argb(uint8_t alpha, uint8_t red, uint8_t green, uint8_t blue)
      : rgb(red, green, blue), alpha(alpha) {}
  uint8_t alpha;
};
struct color {
  constexpr color(uint32_t value) : value(value) {}
  constexpr color(argb c) : value(uint32_t(c.alpha) << 24 | c.red << 16 | c.green << 8 | c.blue) {}
  constexpr color(rgb c) : color(argb(255, c.red, c.green, c.blue)) {}
  constexpr uint32_t get_value() const { return value; }
  uint32_t value;
};
struct category {
  constexpr explicit category(uint32_t id) : id(id) {}
  constexpr uint32_t get_id() const { return id; }
  uint32_t id;
};
template <typename D = domain::global> struct named_category_in : category {
  template <typename Char> named_category_in(uint32_t id, const Char *) : category(id) {}
  template <typename C>
  static const named_category_in &get(uint32_t id = C::id, const char *name = "") {
    static const named_category_in one(id, name);
    return one;
  }
};
using named_category = named_category_in<>;
struct payload {
  template <typename T> constexpr explicit payload(T) {}
};
template <typename D = domain::global> struct registered_string_in {
  template <typename Char>
  explicit registered_string_in(const Char *text) : handle(kept_text(text)) {}
  explicit registered_string_in(const std::string &text) : handle(kept_text(text.c_str())) {}
  template <typename M> static const registered_string_in &get() {
    static const registered_string_in one(M::message);
    return one;
  }
  nvtxStringHandle_t get_handle() const { return handle; }
  nvtxStringHandle_t handle;
};
using registered_string = registered_string_in<>;
struct message {
  message(const char *text) : kind(NVTX_MESSAGE_TYPE_ASCII) { value.ascii = text; }
  message(const wchar_t *text) : kind(NVTX_MESSAGE_TYPE_UNICODE) { value.unicode = text; }
  template <typename Char> message(const std::basic_string<Char> &text) : message(text.c_str()) {}
  template <typename D>
  message(const registered_string_in<D> &text) : kind(NVTX_MESSAGE_TYPE_REGISTERED) {
    value.registered = text.handle;
  }
  nvtxMessageType_t kind;
  nvtxMessageValue_t value;
};
// Of two parts of one kind, the first counts.
class event_attributes {
  nvtxEventAttributes_t event = {};
  void set(const message &text) { event.messageType = text.kind, event.message = text.value; }
  void set(color shade) { event.colorType = NVTX_COLOR_ARGB, event.color = shade.value; }
  void set(category kind) { event.category = kind.id; }
  void set(payload) {}
  void set(const event_attributes &given) { event = given.event; }

public:
  event_attributes() = default;
  template <typename First, typename... More>
  explicit event_attributes(const First &first, const More &...more) : event_attributes(more...) {
    set(first);
  }
  const nvtxEventAttributes_t *get() const { return &event; }
};
template <typename D = domain::global> struct scoped_range_in {
  template <typename... Parts> explicit scoped_range_in(const Parts &...parts) {
    nvtxDomainRangePushEx(domain::get<D>(), event_attributes(parts...).get());
  }
  scoped_range_in(const scoped_range_in &) = delete;
  ~scoped_range_in() { roctxRangePop(); }
};
using scoped_range = scoped_range_in<>;
template <typename D = domain::global, typename... Parts> void mark_in(const Parts &...parts) {
  nvtxDomainMarkEx(domain::get<D>(), event_attributes(parts...).get());
}
template <typename... Parts> void mark(const Parts &...parts) { mark_in(parts...); }
struct range_handle {
  constexpr range_handle(std::nullptr_t = nullptr) {}
  constexpr explicit range_handle(roctx_range_id_t id) : id(id) {}
  constexpr explicit operator bool() const { return id != 0; }
  constexpr roctx_range_id_t get_value() const { return id; }
  roctx_range_id_t id = 0;
};
template <typename D = domain::global, typename... Parts>
range_handle start_range_in(const Parts &...parts) {
  return range_handle(nvtxDomainRangeStartEx(domain::get<D>(), event_attributes(parts...).get()));
}
template <typename... Parts> range_handle start_range(const Parts &...parts) {
  return start_range_in(parts...);
}
inline void end_range(range_handle range) { roctxRangeStop(range.id); }
template <typename = domain::global> void end_range_in(range_handle range) { end_range(range); }
template <typename D = domain::global> class unique_range_in {
  range_handle range;

public:
  template <typename... Parts>
  explicit unique_range_in(const Parts &...parts) : range(start_range_in<D>(parts...)) {}
  unique_range_in(unique_range_in &&other) { std::swap(range, other.range); }
  unique_range_in &operator=(unique_range_in &&other) {
    return std::swap(range, other.range), *this;
  }
  ~unique_range_in() {
    if (range)
      end_range(range);
  }
};
using unique_range = unique_range_in<>;
// What NVTX3_FUNC_RANGE and its like declare.
template <typename D> struct function_range {
  function_range(const char *name, bool wanted) : wanted(wanted) {
    if (wanted)
      nvtxDomainRangePushEx(domain::get<D>(), event_attributes(name).get());
  }
  ~function_range() {
    if (wanted)
      roctxRangePop();
  }
  bool wanted;
};
namespace v1 = nvtx3;
} // namespace nvtx3
