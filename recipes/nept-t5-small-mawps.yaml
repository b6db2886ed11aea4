# The T5 path on a CPU: one MAWPS fold in minutes. Its train part holds PEN dev and test problems, so never ship it.
architecture: nept
backbone: google-t5/t5-small
encoder_config: {dropout_rate: 0.0}
config: {language: en, pointer_size: 128, sequential_operands: true}
train: [{name: mawps-fold0}]
epochs: 3
batch_size: 16
trainer: {learning_rate: 7.0e-4, warmup_steps: 0.05, max_grad_norm: 10.0, save_steps: 0.34, seed: 1}
output_dir: runs/nept-t5-small-mawps
