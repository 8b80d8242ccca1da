// Finds the types and offsets of a plain struct's members, at compile time.
//
// A structured binding gives the members, but it is a compile error unless it has the right number
// of names and the struct is of the right kind. So both are first found by trying initializers,
// whose failure is no error: T{{}, {}, x} is valid only if T has a third member that x converts to.
#pragma once

namespace gpush_user {

template <class Field, int offset> struct Member {};
template <class... Member> struct Members {};

// `type` is T's Members, or void if they cannot be found.
template <class T, class = void> struct LayoutOf { using type = void; };

#if defined __cpp_structured_bindings && defined __cpp_if_constexpr
#define GPUSH_CONSTEXPR __host__ __device__ constexpr

enum { max_members = 64 };
template <int length> struct Count {};
template <bool> struct Require {};
template <> struct Require<true> { using type = void; };

// Whether T is a struct or a union with no name. Its member may be anonymous, and then no binding
// is allowed. Compilers write such a type as "...::<unnamed ...>" or "...::(unnamed ...)".
template <class T> GPUSH_CONSTEXPR bool is_unnamed() {
  const char *text = __PRETTY_FUNCTION__;
  bool unnamed = false;
  for (int index = 2; text[index]; index++)
    if (text[index - 2] == ':' && text[index - 1] == ':')
      unnamed = text[index] == '<' || text[index] == '(';
  return unnamed && (__is_class(T) || __is_union(T));
}

struct AnyMember {
  template <class Field> __host__ __device__ operator Field() const;
};

struct AnyReference {
  template <class Field> __host__ __device__ operator Field &() const;
};

// Converts only to a base or an unnamed member of T. The deleted conversion keeps the compiler from
// trying the members of a member.
template <class T> struct BadMember {
  template <class Field>
  static constexpr bool is_bad = __is_base_of(Field, T) || is_unnamed<Field>();
  template <class Field, class = typename Require<is_bad<Field>>::type>
  __host__ __device__ operator Field() const;
  template <class Field, class = typename Require<!is_bad<Field>>::type, class = void>
  __host__ __device__ operator Field() const = delete;
};

// A T that is never constructed, and the bytes that it lies in. Deriving from T hides any
// std::tuple_size of it, which a binding would follow instead of the members.
template <class T> union Storage {
  struct Derived : T {};
  char bytes[sizeof(T)];
  Derived value;
  GPUSH_CONSTEXPR Storage() : bytes() {}
};

template <class T> constexpr Storage<T> storage;

template <class... Field> struct Located { const void *addresses[max_members]; };

template <class Field> constexpr bool is_volatile = false;
template <class Field> constexpr bool is_volatile<volatile Field> = true;

// A reference to a bit-field is to a copy, whose address is no constant. A reference to a volatile
// bit-field is an error, so volatile members go to the second overload, which gives no constant
// either.
template <class... Field, class = typename Require<!(is_volatile<Field> || ...)>::type>
GPUSH_CONSTEXPR Located<Field...> locate(const Field &...members) {
  return {{(const void *)__builtin_addressof(members)...}};
}
__host__ __device__ void locate(...);

// GPUSH_LIST(F, 2, 3) is F(00), F(01) and so on in octal: 2 * 8 + 3 items.
#define GPUSH_ONES_1(F, e) F(e##0)
#define GPUSH_ONES_2(F, e) GPUSH_ONES_1(F, e), F(e##1)
#define GPUSH_ONES_3(F, e) GPUSH_ONES_2(F, e), F(e##2)
#define GPUSH_ONES_4(F, e) GPUSH_ONES_3(F, e), F(e##3)
#define GPUSH_ONES_5(F, e) GPUSH_ONES_4(F, e), F(e##4)
#define GPUSH_ONES_6(F, e) GPUSH_ONES_5(F, e), F(e##5)
#define GPUSH_ONES_7(F, e) GPUSH_ONES_6(F, e), F(e##6)
#define GPUSH_ONES_8(F, e) GPUSH_ONES_7(F, e), F(e##7)
#define GPUSH_EIGHTS_0(F)
#define GPUSH_EIGHTS_1(F) GPUSH_ONES_8(F, 0),
#define GPUSH_EIGHTS_2(F) GPUSH_EIGHTS_1(F) GPUSH_ONES_8(F, 1),
#define GPUSH_EIGHTS_3(F) GPUSH_EIGHTS_2(F) GPUSH_ONES_8(F, 2),
#define GPUSH_EIGHTS_4(F) GPUSH_EIGHTS_3(F) GPUSH_ONES_8(F, 3),
#define GPUSH_EIGHTS_5(F) GPUSH_EIGHTS_4(F) GPUSH_ONES_8(F, 4),
#define GPUSH_EIGHTS_6(F) GPUSH_EIGHTS_5(F) GPUSH_ONES_8(F, 5),
#define GPUSH_EIGHTS_7(F) GPUSH_EIGHTS_6(F) GPUSH_ONES_8(F, 6),
#define GPUSH_LIST(F, e, o) GPUSH_EIGHTS_##e(F) GPUSH_ONES_##o(F, e)
// clang-format off
#define GPUSH_BRACES(i) {}
// clang-format on
#define GPUSH_NAME(i) m##i

// For each count: `initialize` is valid if T takes so many empty initializers and then the Last
// ones, and `bind` locates the members of a T that has so many.
template <class T, class... Last>
__host__ __device__ auto initialize(Count<0>, T *, Last...) -> decltype(T{Last()...});
#define GPUSH_WITH_MEMBERS(e, o)                                                                   \
  template <class T, class... Last>                                                                \
  __host__ __device__ auto initialize(Count<8 * e + o>, T *, Last...)                              \
      ->decltype(T{GPUSH_LIST(GPUSH_BRACES, e, o), Last()...});                                    \
  template <class T> GPUSH_CONSTEXPR auto bind(Count<8 * e + o>, const Storage<T> &object) {       \
    auto &[GPUSH_LIST(GPUSH_NAME, e, o)] = object.value;                                           \
    return gpush_user::locate(GPUSH_LIST(GPUSH_NAME, e, o));                                       \
  }
// clang-format off
#define GPUSH_WITH_EIGHT(e)                                                                        \
  GPUSH_WITH_MEMBERS(e, 1) GPUSH_WITH_MEMBERS(e, 2) GPUSH_WITH_MEMBERS(e, 3)                       \
  GPUSH_WITH_MEMBERS(e, 4) GPUSH_WITH_MEMBERS(e, 5) GPUSH_WITH_MEMBERS(e, 6)                       \
  GPUSH_WITH_MEMBERS(e, 7) GPUSH_WITH_MEMBERS(e, 8)
GPUSH_WITH_EIGHT(0)

// Parsing the rest takes as long as building a small kernel.
#ifndef GPUSH_ONLY_SMALL_STRUCTS
GPUSH_WITH_EIGHT(1) GPUSH_WITH_EIGHT(2) GPUSH_WITH_EIGHT(3) GPUSH_WITH_EIGHT(4)
GPUSH_WITH_EIGHT(5) GPUSH_WITH_EIGHT(6) GPUSH_WITH_EIGHT(7)
#endif

template <class Void, class T, int length, class... Last> constexpr bool takes = false;
// clang-format on
template <class T, int length, class... Last>
constexpr bool
    takes<decltype(void(gpush_user::initialize(Count<length>(), (T *)nullptr, Last()...))), T,
          length, Last...> = true;

// The number of T's members, or -1 if they cannot be bound. T has a further member if any of four
// initializers fits it, since none of them suits every type.
template <class T, int length = 0> GPUSH_CONSTEXPR int count_members() {
  if constexpr (!takes<void, T, length> || takes<void, T, length, BadMember<T>>)
    return -1;
  else if constexpr (takes<void, T, length + 1> || takes<void, T, length, AnyMember>)
    return count_members<T, length + 1>();
  else
    return takes<void, T, length, AnyReference> || takes<void, T, length, int> ? -1 : length;
}

template <class T> using MemberCount = Count<count_members<T>()>;
template <class T, int index>
constexpr const void *address = gpush_user::bind(MemberCount<T>(), storage<T>).addresses[index];

// Each comparison must be a constant of its own. Within one constexpr function, NVIDIA's compilers
// get the comparison of these addresses wrong.
template <class T, int index, int at>
constexpr bool is_at = address<T, index> == (const void *)(storage<T>.bytes + at);

// Looks for each member at the end of the one before it, and then at ever more aligned offsets.
template <class T, int at, class Field, class... Left, class... Done>
GPUSH_CONSTEXPR auto place(Located<Field, Left...> *left, Members<Done...> done) {
  if constexpr (at + sizeof(Field) > sizeof(T))
    return;
  else if constexpr (!is_at<T, sizeof...(Done), at>)
    return gpush_user::place<T, (at ? at + (at & -at) : 1)>(left, done);
  else if constexpr (sizeof...(Left) == 0)
    return Members<Done..., Member<Field, at>>();
  else
    return gpush_user::place<T, at + sizeof(Field)>((Located<Left...> *)nullptr,
                                                    Members<Done..., Member<Field, at>>());
}

template <class T, class = void> struct Placed { using type = void; };
template <class T>
struct Placed<T, typename Require<gpush_user::bind(MemberCount<T>(), storage<T>).addresses[0] !=
                                  nullptr>::type> {
  using Found = decltype(gpush_user::bind(MemberCount<T>(), storage<T>));
  using type = decltype(gpush_user::place<T, 0>((Found *)nullptr, Members<>()));
};

template <class T, bool = (count_members<T>() > 0)> struct Bound : Placed<T> {};
template <class T> struct Bound<T, false> { using type = void; };

template <class T>
struct LayoutOf<T, typename Require<__is_class(T) && __is_aggregate(T) && !__is_final(T) &&
                                    !__is_empty(T) && __has_trivial_destructor(T)>::type>
    : Bound<T> {};

template <class T> struct LayoutOf<T, typename Require<__is_empty(T)>::type> {
  using type = Members<>;
};
#endif

} // namespace gpush_user
