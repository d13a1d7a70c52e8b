install_subdir('pcz', install_dir: get_option('includedir'))
