foreach name : ['docs', 'layers']
  test(name, python, args: files('test_@0@.py'.format(name)), env: test_env, protocol: 'tap',
       suite: 'project')
endforeach
if not get_option('examples').disabled()
  readme_env = test_env
  readme_env.set('PCZ_HELLO', hello_example.full_path())
  test('readme', python, args: files('test_readme.py'), env: readme_env, depends: hello_example,
       protocol: 'tap', suite: 'project')
endif
