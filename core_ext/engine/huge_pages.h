/* Asks Linux to back a block with huge pages, which makes visits to it at random much cheaper. */
#include <stdlib.h>
#include <sys/mman.h>

#define HUGE_PAGE_BYTES (2 << 20)

/* So that AddressSanitizer still sees a chunk that is overrun, or used after it was given back. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define GAP_BYTES 64
#define forbid ASAN_POISON_MEMORY_REGION
#define allow ASAN_UNPOISON_MEMORY_REGION
#else
#define GAP_BYTES 0
#define forbid(memory, size) ((void)0)
#define allow(memory, size) ((void)0)
#endif

static inline void *allocate_block(size_t size, int is_huge) {
    void *block = NULL;
    if (posix_memalign(&block, is_huge ? HUGE_PAGE_BYTES : 64, size)) return NULL;
#ifdef MADV_HUGEPAGE
    if (is_huge) madvise(block, size, MADV_HUGEPAGE);
#endif
    return block;
}
