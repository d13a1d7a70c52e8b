/* A host's extension: where a plugin's own files are. Ask the pcz_host for it. A plugin runs from a
 * private copy, so the dynamic linker cannot tell it. */
#ifndef PCZ_EXT_FILES_H
#define PCZ_EXT_FILES_H

#include <pcz/plugin.h>

#define PCZ_EXT_FILES "pcz.files/1"

typedef struct pcz_ext_files {
    uint32_t struct_size;
    /* [any] The folder that a plugin was loaded from: absolute, in UTF-8, and with its closing
     * slash. Null if it is linked into the program, or is neither this plugin nor one of its needs.
     */
    const char *(*folder)(const pcz_host *host, const char *plugin_id);
} pcz_ext_files;

#endif
