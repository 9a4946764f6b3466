// The containers of cuda::std. Before C++20 the standard library's own cannot be assigned, filled
// or swapped in a kernel, and its tuple stores the elements in reverse. Clang compiles a constexpr
// function for both sides.

//@ libcu::std
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>
// What is not defined here is the standard library's.
namespace std {
using namespace ::std;
}

//@ libcu::stop_unless
// Stops the program where libcu++ would throw or terminate.
constexpr void stop_unless(bool holds) {
  if (!holds)
    __builtin_trap();
}

//@ libcu::std::swap
// The pack lets an overload for a particular type win over these.
template <typename T, typename... None> constexpr void swap(T &a, T &b, None...) {
  T old = std::move(a);
  a = std::move(b);
  b = std::move(old);
}
template <typename T, size_t N> constexpr void swap(T (&a)[N], T (&b)[N]) {
  for (size_t i = 0; i < N; ++i)
    swap(a[i], b[i]);
}

//@ libcu::std::exchange
template <typename T, typename U = T> constexpr T exchange(T &place, U &&value) {
  T old = std::move(place);
  place = std::forward<U>(value);
  return old;
}

//@ libcu::OrderedType
// Marks a type that has == and <, and so gets the other comparisons.
struct OrderedType;
namespace std {
template <typename A, typename B, typename = typename A::is_ordered,
          typename = typename B::is_ordered>
constexpr bool operator!=(const A &a, const B &b) {
  return !(a == b);
}
template <typename A, typename B, typename = typename A::is_ordered,
          typename = typename B::is_ordered>
constexpr bool operator>(const A &a, const B &b) {
  return b < a;
}
template <typename A, typename B, typename = typename A::is_ordered,
          typename = typename B::is_ordered>
constexpr bool operator<=(const A &a, const B &b) {
  return !(b < a);
}
template <typename A, typename B, typename = typename A::is_ordered,
          typename = typename B::is_ordered>
constexpr bool operator>=(const A &a, const B &b) {
  return !(a < b);
}
} // namespace std

//@ libcu::std::array libcu::std::to_array +get
#include <iterator>
template <typename T, size_t N> struct array {
  using value_type = T;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using reference = T &;
  using const_reference = const T &;
  using pointer = T *;
  using const_pointer = const T *;
  using iterator = T *;
  using const_iterator = const T *;
  using is_ordered = OrderedType;
  T elements[N ? N : 1];

  constexpr T &operator[](size_t i) { return elements[i]; }
  constexpr const T &operator[](size_t i) const { return elements[i]; }
  constexpr T &at(size_t i) { return stop_unless(i < N), elements[i]; }
  constexpr const T &at(size_t i) const { return stop_unless(i < N), elements[i]; }
  constexpr T &front() { return elements[0]; }
  constexpr const T &front() const { return elements[0]; }
  constexpr T &back() { return elements[N - 1]; }
  constexpr const T &back() const { return elements[N - 1]; }
  constexpr T *data() { return elements; }
  constexpr const T *data() const { return elements; }
  constexpr T *begin() { return elements; }
  constexpr const T *begin() const { return elements; }
  constexpr const T *cbegin() const { return elements; }
  constexpr T *end() { return elements + N; }
  constexpr const T *end() const { return elements + N; }
  constexpr const T *cend() const { return elements + N; }
  constexpr auto rbegin() { return std::make_reverse_iterator(end()); }
  constexpr auto rbegin() const { return std::make_reverse_iterator(end()); }
  constexpr auto rend() { return std::make_reverse_iterator(begin()); }
  constexpr auto rend() const { return std::make_reverse_iterator(begin()); }
  constexpr size_t size() const { return N; }
  constexpr size_t max_size() const { return N; }
  constexpr bool empty() const { return N == 0; }
  constexpr void fill(const T &value) {
    for (T &element : *this)
      element = value;
  }
  constexpr void swap(array &other) { std::swap(elements, other.elements); }
  friend constexpr bool operator==(const array &a, const array &b) {
    for (size_t i = 0; i < N; ++i)
      if (!(a[i] == b[i]))
        return false;
    return true;
  }
  friend constexpr bool operator<(const array &a, const array &b) {
    for (size_t i = 0; i < N; ++i)
      if (a[i] < b[i] || b[i] < a[i])
        return a[i] < b[i];
    return false;
  }
};
template <typename T, typename... More> array(T, More...) -> array<T, 1 + sizeof...(More)>;
using ::std::get;
template <size_t I, typename T, size_t N> constexpr T &get(array<T, N> &a) { return a[I]; }
template <size_t I, typename T, size_t N> constexpr T &&get(array<T, N> &&a) { return (T &&)a[I]; }
template <size_t I, typename T, size_t N> constexpr const T &get(const array<T, N> &a) {
  return a[I];
}
template <typename T, size_t N> constexpr auto to_array(const T (&values)[N]) {
  array<T, N> all{};
  for (size_t i = 0; i < N; ++i)
    all[i] = values[i];
  return all;
}
//@::
template <typename T, size_t N>
struct std::tuple_size<gpuport::libcu::std::array<T, N>> : std::integral_constant<size_t, N> {};
template <size_t I, typename T, size_t N>
struct std::tuple_element<I, gpuport::libcu::std::array<T, N>> {
  using type = T;
};

//@ libcu::std::pair libcu::std::make_pair +get
template <typename A, typename B> struct pair {
  using first_type = A;
  using second_type = B;
  using is_ordered = OrderedType;
  A first;
  B second;

  constexpr pair() : first(), second() {}
  constexpr pair(const A &a, const B &b) : first(a), second(b) {}
  template <
      typename X, typename Y,
      typename = std::enable_if_t<std::is_constructible_v<A, X> && std::is_constructible_v<B, Y>>>
  constexpr pair(X &&a, Y &&b) : first(std::forward<X>(a)), second(std::forward<Y>(b)) {}
  template <typename X, typename Y>
  constexpr pair(const pair<X, Y> &other) : first(other.first), second(other.second) {}
  template <typename X, typename Y>
  constexpr pair(const ::std::pair<X, Y> &other) : first(other.first), second(other.second) {}
  constexpr operator ::std::pair<A, B>() const { return {first, second}; }
  constexpr void swap(pair &other) { std::swap(*this, other); }
  friend constexpr bool operator==(const pair &a, const pair &b) {
    return a.first == b.first && a.second == b.second;
  }
  friend constexpr bool operator<(const pair &a, const pair &b) {
    return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
  }
};
template <typename A, typename B> pair(A, B) -> pair<A, B>;
template <typename A, typename B> constexpr pair<A, B> make_pair(A a, B b) {
  return {std::move(a), std::move(b)};
}
using ::std::get;
template <size_t I, typename Pair, typename = typename std::decay_t<Pair>::is_ordered,
          typename = typename std::decay_t<Pair>::first_type>
constexpr auto &&get(Pair &&both) {
  if constexpr (I == 0)
    return std::forward<Pair>(both).first;
  else
    return std::forward<Pair>(both).second;
}
//@::
template <typename A, typename B>
struct std::tuple_size<gpuport::libcu::std::pair<A, B>> : std::integral_constant<size_t, 2> {};
template <size_t I, typename A, typename B>
struct std::tuple_element<I, gpuport::libcu::std::pair<A, B>> : std::conditional<I == 0, A, B> {};

//@ libcu::std::tuple libcu::std::make_tuple libcu::std::tie libcu::std::forward_as_tuple libcu::std::tuple_cat +get
#include <tuple>
template <size_t I, typename T> struct TupleElement {
  [[no_unique_address]] T value;
};
// A tuple of references assigns through them.
template <size_t I, typename T> struct TupleElement<I, T &> {
  T &value;
  constexpr TupleElement(T &value) : value(value) {}
  TupleElement(const TupleElement &) = default;
  constexpr TupleElement &operator=(const TupleElement &other) {
    return value = other.value, *this;
  }
};
using ::std::get;
template <size_t I, typename T> constexpr T &get(TupleElement<I, T> &e) { return e.value; }
template <size_t I, typename T> constexpr const T &get(const TupleElement<I, T> &e) {
  return e.value;
}
template <size_t I, typename T> constexpr T &&get(TupleElement<I, T> &&e) { return (T &&)e.value; }
template <typename T, size_t I> constexpr T &get(TupleElement<I, T> &e) { return e.value; }
template <typename T, size_t I> constexpr const T &get(const TupleElement<I, T> &e) {
  return e.value;
}

template <typename Indices, typename... T> struct TupleElements;
template <size_t... I, typename... T>
struct TupleElements<std::index_sequence<I...>, T...> : TupleElement<I, T>... {
  template <typename Other>
  using Fits = std::enable_if_t<std::tuple_size<Other>::value == sizeof...(T) &&
                                !(sizeof...(T) == 1 && (std::is_constructible_v<T, Other> && ...))>;
  constexpr TupleElements() : TupleElement<I, T>{}... {}
  template <bool Some = sizeof...(T) != 0, typename = std::enable_if_t<Some>>
  constexpr TupleElements(const T &...values) : TupleElement<I, T>{static_cast<T>(values)}... {}
  template <typename... U, typename = std::enable_if_t<(std::is_constructible_v<T, U> && ...)>>
  constexpr TupleElements(U &&...values)
      : TupleElement<I, T>{static_cast<T>(std::forward<U>(values))}... {}
  template <typename Other, typename = Fits<Other>>
  constexpr TupleElements(const Other &other)
      : TupleElement<I, T>{static_cast<T>(get<I>(other))}... {}
  template <typename Other> constexpr void assign(const Other &other) {
    ((void)(TupleElement<I, T>::value = get<I>(other)), ...);
  }
  template <typename... U> using Peer = TupleElements<std::index_sequence<I...>, U...>;
  template <typename... U>
  friend constexpr bool operator==(const TupleElements &a, const Peer<U...> &b) {
    return ((get<I>(a) == get<I>(b)) && ...);
  }
  template <typename... U>
  friend constexpr bool operator<(const TupleElements &a, const Peer<U...> &b) {
    bool less = false;
    (void)(((less = get<I>(a) < get<I>(b)) || get<I>(b) < get<I>(a)) || ...);
    return less;
  }
};
template <typename... T> struct tuple : TupleElements<std::index_sequence_for<T...>, T...> {
  using is_ordered = OrderedType;
  using TupleElements<std::index_sequence_for<T...>, T...>::TupleElements;
  template <typename Other,
            typename = std::enable_if_t<std::tuple_size<Other>::value == sizeof...(T)>>
  constexpr tuple &operator=(const Other &other) {
    return this->assign(other), *this;
  }
  constexpr void swap(tuple &other) { std::swap(*this, other); }
};
template <typename... T> tuple(T...) -> tuple<T...>;
template <typename... T> constexpr tuple<T...> make_tuple(T... values) {
  return {std::move(values)...};
}
template <typename... T> constexpr tuple<T &...> tie(T &...places) { return {places...}; }
template <typename... T> constexpr tuple<T &&...> forward_as_tuple(T &&...values) {
  return {std::forward<T>(values)...};
}
template <typename A, typename B, size_t... I, size_t... J>
constexpr auto join_tuples(const A &a, const B &b, std::index_sequence<I...>,
                           std::index_sequence<J...>) {
  return tuple<std::tuple_element_t<I, A>..., std::tuple_element_t<J, B>...>(get<I>(a)...,
                                                                             get<J>(b)...);
}
constexpr tuple<> tuple_cat() { return {}; }
template <typename First, typename... More>
constexpr auto tuple_cat(const First &first, const More &...more) {
  auto rest = tuple_cat(more...);
  return join_tuples(first, rest, std::make_index_sequence<std::tuple_size<First>::value>(),
                     std::make_index_sequence<std::tuple_size<decltype(rest)>::value>());
}
//@::
template <typename... T>
struct std::tuple_size<gpuport::libcu::std::tuple<T...>>
    : std::integral_constant<size_t, sizeof...(T)> {};
template <size_t I, typename... T>
struct std::tuple_element<I, gpuport::libcu::std::tuple<T...>>
    : std::tuple_element<I, std::tuple<T...>> {};

//@ libcu::std::ignore
struct IgnoredValue {
  template <typename T> constexpr const IgnoredValue &operator=(const T &) const { return *this; }
};
constexpr IgnoredValue ignore{};

//@ libcu::std::apply
using ::std::get;
template <typename Function, typename Tuple, size_t... I>
constexpr decltype(auto) apply(Function &&function, Tuple &&all, std::index_sequence<I...>) {
  return function(get<I>(std::forward<Tuple>(all))...);
}
template <typename Function, typename Tuple>
constexpr decltype(auto) apply(Function &&function, Tuple &&all) {
  return std::apply(function, std::forward<Tuple>(all),
                    std::make_index_sequence<std::tuple_size<std::decay_t<Tuple>>::value>());
}

//@ libcu::std::optional libcu::std::make_optional
#include <optional>
// Its changes go through the copying of a whole optional, which a kernel can do.
template <typename T> struct optional : ::std::optional<T> {
  using Plain = ::std::optional<T>;
  using Plain::Plain;
  constexpr T &value() { return stop_unless(this->has_value()), **this; }
  constexpr const T &value() const { return stop_unless(this->has_value()), **this; }
  constexpr void reset() { *this = optional(); }
  template <typename... Parts> constexpr T &emplace(Parts &&...parts) {
    return *(*this = optional(std::in_place, std::forward<Parts>(parts)...));
  }
  constexpr void swap(optional &other) { std::swap(*this, other); }
};
template <typename T, typename U>
constexpr bool operator==(const optional<T> &a, const optional<U> &b) {
  return (const ::std::optional<T> &)a == (const ::std::optional<U> &)b;
}
template <typename T, typename U>
constexpr bool operator!=(const optional<T> &a, const optional<U> &b) {
  return (const ::std::optional<T> &)a != (const ::std::optional<U> &)b;
}
template <typename T, typename U>
constexpr bool operator<(const optional<T> &a, const optional<U> &b) {
  return (const ::std::optional<T> &)a < (const ::std::optional<U> &)b;
}
template <typename T, typename U>
constexpr bool operator>(const optional<T> &a, const optional<U> &b) {
  return (const ::std::optional<T> &)a > (const ::std::optional<U> &)b;
}
template <typename T, typename U>
constexpr bool operator<=(const optional<T> &a, const optional<U> &b) {
  return (const ::std::optional<T> &)a <= (const ::std::optional<U> &)b;
}
template <typename T, typename U>
constexpr bool operator>=(const optional<T> &a, const optional<U> &b) {
  return (const ::std::optional<T> &)a >= (const ::std::optional<U> &)b;
}
template <typename T> optional(T) -> optional<T>;
template <typename T> constexpr optional<T> make_optional(T value) { return value; }

//@ libcu::std::span libcu::std::dynamic_extent
#include <iterator>
constexpr size_t dynamic_extent = -1;
template <size_t Extent> struct SpanLength {
  constexpr SpanLength(size_t) {}
  constexpr size_t size() const { return Extent; }
};
template <> struct SpanLength<dynamic_extent> {
  constexpr SpanLength(size_t count) : count(count) {}
  constexpr size_t size() const { return count; }
  size_t count;
};
template <typename T, size_t Extent = dynamic_extent> class span {
  template <typename Range>
  using Item = std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>;
  T *start = nullptr;
  [[no_unique_address]] SpanLength<Extent> length = 0;

public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using pointer = T *;
  using reference = T &;
  using iterator = T *;
  static constexpr size_t extent = Extent;

  span() = default;
  constexpr span(T *start, size_t count) : start(start), length(count) {}
  template <typename End> constexpr span(T *start, End *end) : start(start), length(end - start) {}
  template <typename Range,
            typename = std::enable_if_t<std::is_convertible_v<Item<Range> (*)[], T (*)[]>>>
  constexpr span(Range &&range) : start(std::data(range)), length(std::size(range)) {}
  constexpr size_t size() const { return length.size(); }
  constexpr size_t size_bytes() const { return size() * sizeof(T); }
  constexpr bool empty() const { return size() == 0; }
  constexpr T *data() const { return start; }
  constexpr T *begin() const { return start; }
  constexpr T *end() const { return start + size(); }
  constexpr auto rbegin() const { return std::make_reverse_iterator(end()); }
  constexpr auto rend() const { return std::make_reverse_iterator(begin()); }
  constexpr T &operator[](size_t i) const { return start[i]; }
  constexpr T &at(size_t i) const { return stop_unless(i < size()), start[i]; }
  constexpr T &front() const { return start[0]; }
  constexpr T &back() const { return end()[-1]; }
  constexpr span<T> first(size_t count) const { return {start, count}; }
  constexpr span<T> last(size_t count) const { return {end() - count, count}; }
  constexpr span<T> subspan(size_t skip, size_t count = dynamic_extent) const {
    return {start + skip, count == dynamic_extent ? size() - skip : count};
  }
  template <size_t Count> constexpr span<T, Count> first() const { return first(Count); }
  template <size_t Count> constexpr span<T, Count> last() const { return last(Count); }
  template <size_t Skip, size_t Count = dynamic_extent> constexpr auto subspan() const {
    constexpr bool rest = Count == dynamic_extent && Extent != dynamic_extent;
    return span<T, rest ? Extent - Skip : Count>(subspan(Skip, Count));
  }
};
template <typename Range, typename = void> constexpr size_t extent_of = dynamic_extent;
template <typename T, size_t N> constexpr size_t extent_of<T[N]> = N;
template <typename Range>
constexpr size_t extent_of<Range, std::void_t<decltype(std::tuple_size<Range>::value)>> =
    std::tuple_size<Range>::value;
template <typename T, typename End> span(T *, End) -> span<T>;
template <typename Range>
span(Range &&range) -> span<std::remove_pointer_t<decltype(std::data(range))>,
                            extent_of<std::remove_reference_t<Range>>>;
