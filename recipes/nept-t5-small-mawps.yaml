# nept-paper-mawps.yaml at a size for one CPU core. For EPT (T5) add config.noun_operators=false.
# The fold's train part holds PEN dev and test problems, so never ship these weights.
architecture: nept
backbone: google-t5/t5-small
encoder_config: {dropout_rate: 0.0}
config: {language: en, noun_operators: true, label_smoothing: 0.1, program_beams: 1}
processor: {instruction: "Solve the problem: "}
train: [{name: mawps-fold0}]
epochs: 30
batch_size: 16
trainer:
  learning_rate: 5.0e-4
  warmup_steps: 0.04
  weight_decay: 0.01
  max_grad_norm: 10.0
  bf16: true
  save_steps: 200
  seed: 1
output_dir: runs/nept-t5-small-mawps
