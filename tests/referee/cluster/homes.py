import shutil

from referee.record.keys import KEY_FILE


def share_key(source, home):
    home.mkdir()
    shutil.copy(source / KEY_FILE, home)
    return home
