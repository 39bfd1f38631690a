"""The instructions that a formula becomes. `banditlab.engine.moves.formula` runs them.

A program is a header, and then its instructions. Each is (operation, width, result, a, b, c), where
the last four are registers. What is the same for every arm, such as log(t), has a width of 0 and is
worked out for one cell only.
"""

LENGTH, REGISTERS, DRAWS, HEADER = range(4)  # the header: the last says whether any is random
INSTRUCTION = 6
NUMBER, STEP, SPREAD, ARM, COIN, UNIFORM, NORMAL, BETA = range(8)
ADD, SUBTRACT, MULTIPLY, DIVIDE, MIN, MAX, LESS, EQUAL, CHOOSE = range(8, 17)
SQRT, ABS, LOG, EXP, FLOOR, POWER, MODULO, SIN, COS, TANH = range(17, 27)
NORMAL_QUANTILE, BETA_QUANTILE, SINCE, LAST_ARM, LAST_REWARD, HIGHEST, SUM = range(27, 34)
# These fill every cell whatever their operands, if only because runs differ.
FOR_EACH_ARM = {ARM, COIN, UNIFORM, NORMAL, BETA, SINCE, LAST_ARM, LAST_REWARD, HIGHEST, SUM}
# Registers from 0 up are for working. These hold the arms' statistics:
Q, N, TOTAL, SQUARES, PENDING = range(-5, 0)
