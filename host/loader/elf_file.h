/* Looking into a shared library before dlopen does, since that crashes on one that is unfinished.
 */
#ifndef PCZ_LOADER_ELF_FILE_H
#define PCZ_LOADER_ELF_FILE_H

#include <pcz/base.h>

/* Sets `is_sealed` if it has a build ID, which a linker writes last of all. */
pcz_status elf_check(int file, bool *is_sealed, pcz_error *error);

pcz_status elf_fail_unfinished(pcz_error *error);

/* g++ marks the statics of inline functions as unique in the process. A reloaded plugin would then
 * use its old ones, and never be unloaded. This makes them ordinary, in a copy that passed the
 * check. */
void elf_drop_unique_bindings(int copy);

#endif
