foreach name : ['docs', 'layers']
  test(name, python, args: files('test_@0@.py'.format(name)), env: test_env, protocol: 'tap',
       suite: 'project')
endforeach
