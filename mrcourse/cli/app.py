"""The list of commands."""

import typer

from mrcourse import paths
from mrcourse.cli import authoring, data, slides, study, summarize
from mrcourse.cli.class_commands import assistants, copies, grades, gradescope, material, returning

app = typer.Typer(
    name=paths.COMMAND,
    help="A MapReduce course in Jupyter notebooks. With no command, it opens the course.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)
data_commands = typer.Typer(help="Get real data.", no_args_is_help=True)
data_commands.command()(data.fetch)
app.add_typer(data_commands, name="data")

if not paths.IS_HANDOUT:
    class_commands = typer.Typer(help="Run a class.", no_args_is_help=True)
    for group in (material, grades, assistants, copies, returning, gradescope):
        for name, class_command in group.COMMANDS.items():
            class_commands.command(name)(class_command)
    app.add_typer(class_commands, name="class")

for command in (study.start, study.check, study.hint, study.solution, study.reset, study.progress):
    app.command()(command)
app.command()(study.practice)
app.command("summarize", help=summarize.HELP)(lambda: None)  # only listed here: `main` runs it
app.command()(slides.slides)
app.command()(authoring.record)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
    authoring.test
)
