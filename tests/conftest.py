from mrcourse import paths

paths.put_scripts_on_path()
