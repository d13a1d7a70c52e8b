/* A plugin whose table is a unique symbol, as g++ makes the static of an inline function. */
#include <pcz/plugin.h>

__asm__(".type unique_table, %gnu_unique_object");
pcz_plugin unique_table = {
    .struct_size = sizeof unique_table, .abi = PCZ_ABI, .id = "unique", .version = VERSION};

const pcz_plugin *PCZ_PLUGIN_ENTRY(uint32_t host_abi) {
    (void)host_abi;
    return &unique_table;
}
