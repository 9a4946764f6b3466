// The settings of sanitized builds, for gpuport and the programs that it links.

extern "C" {

const char *__asan_default_options() {
  return
      // LLVM's inline allocators poison memory that its library, built without
      // the sanitizer, then hands out.
      "allow_user_poisoning=0:detect_container_overflow=0:"
      // The runtime keeps its state to the end, and tests leak on purpose.
      "detect_leaks=0:"
      // Crashes have handlers of ours, and tests ask for too much memory.
      "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:"
      "allocator_may_return_null=1:"
      // The allocator must not read the clock, which is the runtime's.
      "allocator_release_to_os_interval_ms=-1:"
      // As verify asks of the C library's malloc.
      "malloc_fill_byte=0:max_malloc_fill_size=1000000000";
}

/// The runtime has no poisoned stack to clear, and on a fiber the real one
/// warns.
void __wrap___asan_handle_no_return() {}

const char *__tsan_default_options() {
  return "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:"
         "allocator_may_return_null=1:report_signal_unsafe=0:atexit_sleep_ms=0:"
         "allocator_release_to_os_interval_ms=-1";
}
}
