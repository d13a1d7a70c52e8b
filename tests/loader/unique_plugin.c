/* A plugin whose table is a unique symbol, as g++ makes the static of an inline function. */
#include <pcz/plugin.h>

__attribute__((used)) static pcz_plugin table = {
    .struct_size = sizeof table, .abi = PCZ_ABI, .id = "unique", .version = VERSION};

/* An alias, since clang's assembler will not change how a definition is bound. */
extern pcz_plugin unique_table;
__asm__(".set unique_table, table\n.type unique_table, %gnu_unique_object");

const pcz_plugin *PCZ_PLUGIN_ENTRY(uint32_t host_abi) {
    (void)host_abi;
    return &unique_table;
}
