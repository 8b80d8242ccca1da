// The operator and the initial value of a reduction or a scan, on every target. The program has an
// OPERAND_OPERATOR, the operand `init`, and the constant STARTS_AT_ZERO.
#pragma once

#include "prelude/operators.cuh"
#include "prelude/partial.cuh"

using DefaultJoin = Either<IS_SUM, Sum, Extreme<IS_MIN>>;

template <class Function> constexpr bool can_fault = Function::CAN_FAULT;
template <class Function> constexpr bool can_fault<const Function &> = Function::CAN_FAULT;

// Joins two totals with the program's operator.
struct Join {
  const Arguments &arguments;
  static constexpr bool CAN_FAULT = can_fault<decltype(function_or<DefaultJoin>(arguments))>;

  INLINE Total operator()(Total a, Total b) const {
    return convert<Total>(call(function_or<DefaultJoin>(arguments), guard_for(arguments), a, b));
  }
};

// What comes before the first item: `init` if there is one, else zero if STARTS_AT_ZERO, else an
// empty Partial.
template <class A> INLINE Partial<Total> initial(const A &arguments) {
  if constexpr (HAS_INIT)
    return {convert<Total>(get(arguments.init, 0, guard_for(arguments))), true};
  else
    return {Total{}, STARTS_AT_ZERO != 0};
}
