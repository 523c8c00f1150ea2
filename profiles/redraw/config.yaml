# snakemake --profile profiles/redraw
# Draws every figure and report again from the stored results. No other rule may run.
cores: all
forcerun: [draw, draw_report, draw_selection] # draw_paper follows draw, if the config has it
allowed-rules: [all, draw, draw_report, draw_selection, draw_paper]
