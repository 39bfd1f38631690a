"""Files that ship with BanditLab, installed as the package `banditlab_resources`."""
