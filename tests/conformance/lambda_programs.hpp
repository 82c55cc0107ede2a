// Lambdas as a front end would describe them. The type 5 is int32, and 7 is int64.
#pragma once

namespace lambda_programs {

/// i -> {}. Its word is the count.
inline constexpr const char* idle = "body 0\nprocedure 2 idle\npop\npop\nleave\n";

/// i -> x.set(i, i). Its words are the count and x.
inline constexpr const char* fill = R"(form items 1 5 0
type view 5
member 0 16 0 x
body 0
procedure 2 fill
at Fill.java:3
store 0
get 0
load 0
element 1
load 0
write
leave
)";

/// The sum of the indices. Its word is the count.
inline constexpr const char* sum = R"(form sum 1 5 0
result 7
body 0
combine 1
procedure 2 term
convert 7 0
swap
pop
leave
procedure 3 add
op add
swap
pop
leave
)";

/// v -> -v. Its words are a count, the operand and the result.
inline constexpr const char* negate = R"(form map 1 7 0
result 5
operand 5
body 0
procedure 2 negate
op negate
swap
pop
leave
)";

/// Each group sets its 100 of the first n elements to 1. Its words are the number of groups, n and x.
inline constexpr const char* stretches = R"(form groups 1 5 32
type view 5
member 0 16 0 x
member 0 5 0 n
body 0
procedure 2 group
store 0
store 1
load 0
constant 5 0
group_index
constant 5 100
op multiply
store 2
load 0
constant 5 100
load 1
get 1
load 2
op subtract
op minimum
load 1
load 2
closure 1 2
phase 1
leave
procedure 3 item
op add
swap
get 0
swap
element 1
constant 5 1
write
leave
)";

}  // namespace lambda_programs
