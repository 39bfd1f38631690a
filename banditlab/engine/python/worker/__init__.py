"""All that a worker process runs. It imports nothing of BanditLab outside this folder."""
