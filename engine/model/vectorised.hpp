#pragma once

namespace stakes {

#ifdef __x86_64__
template <class Body>
[[gnu::target("avx512f,avx512bw,avx512vl"), gnu::flatten]] void with_avx512(const Body& body) {
    body();
}

template <class Body>
[[gnu::target("avx2"), gnu::flatten]] void with_avx2(const Body& body) {
    body();
}
#endif

// Runs plain code as compiled for the widest registers that this processor has. The results are the same on all.
template <class Body>
void vectorised(const Body& body) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) return with_avx512(body);
    if (__builtin_cpu_supports("avx2")) return with_avx2(body);
#endif
    body();
}

}  // namespace stakes
