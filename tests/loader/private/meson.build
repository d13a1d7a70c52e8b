# A plugin whose zone type is in a library of its own, which it finds only beside itself.
private_library = shared_library('mock-type', '../mock_type.c',
  include_directories: test_include,
  dependencies: pcz_plugin_dep,
)
split_plugin = shared_module('split', '../file_plugin.c',
  name_prefix: '',
  include_directories: test_include,
  dependencies: pcz_plugin_dep,
  link_with: private_library,
)
