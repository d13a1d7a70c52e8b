# Meson's own Rust targets link the standard library dynamically, and the result does not load.
rustc = find_program('rustc', required: false)
if rustc.found() and not meson.is_cross_build()
  example_plugins += {'zone_list': custom_target(
    input: 'zone_list.rs',
    output: 'zone_list.so',
    depend_files: 'abi.rs',
    command: [rustc, '--edition', '2021', '-O', '--crate-type', 'cdylib', '-C', 'panic=abort',
              get_option('werror') ? ['-D', 'warnings'] : [], '@INPUT@', '-o', '@OUTPUT@'],
  )}
endif
