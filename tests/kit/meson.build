subdir('control')
subdir('graph')
subdir('stream')
subdir('tree')
